---
- name: Check the name of the package
  ansible.builtin.assert:
    that: lnet_router_package[-4:] in ['', '.deb', '.rpm']
    fail_msg: lnet_router_package must name a deb or an rpm
    quiet: true

- name: Make the role's directory
  ansible.builtin.file:
    path: "{{ lnet_router_unfinished_file | dirname }}"
    state: directory
    mode: "0755"

- name: Copy the package
  ansible.builtin.copy:
    src: "{{ lnet_router_package }}"
    dest: "{{ lnet_router_unfinished_file | dirname }}/package{{ lnet_router_package | splitext | last }}"
    mode: "0644"
  register: lnet_router_copy
  when: lnet_router_package | length > 0

- name: Install the deb
  ansible.builtin.apt:
    deb: "{{ lnet_router_copy.dest }}"
    allow_downgrade: true
  register: lnet_router_deb
  when: lnet_router_package.endswith('.deb')

- name: Install the rpm
  ansible.builtin.dnf:
    name: "{{ lnet_router_copy.dest }}"
    allow_downgrade: true
    # The file comes from the administrator, and not from a repository with a key.
    disable_gpg_check: true
  register: lnet_router_rpm
  when: lnet_router_package.endswith('.rpm')

- name: Install from the host's repositories
  ansible.builtin.package:
    name: lnet-router
    state: "{{ lnet_router_package_state }}"
  register: lnet_router_from_repository
  when: lnet_router_package | length == 0

- name: Read the installed version
  ansible.builtin.command: "{{ lnet_router_ctl }} --version"
  register: lnet_router_installed
  changed_when: false
  check_mode: false

- name: Read the running version
  ansible.builtin.command: "{{ lnet_router_ctl }} version"
  register: lnet_router_running
  changed_when: false
  failed_when: false
  check_mode: false
