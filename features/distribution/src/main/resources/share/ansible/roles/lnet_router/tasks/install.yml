---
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

- name: Install the package
  ansible.builtin.package: "{{ from_repository if lnet_router_copy is skipped else from_file[ansible_pkg_mgr == 'apt'] }}"
  vars:
    from_repository: {name: lnet-router, state: "{{ lnet_router_package_state }}"}
    from_file:
      true: {deb: "{{ lnet_router_copy.dest | default('') }}", allow_downgrade: true}
      # The file comes from the administrator, and not from a repository with a key.
      false: {name: "{{ lnet_router_copy.dest | default('') }}", allow_downgrade: true, disable_gpg_check: true}
  register: lnet_router_installation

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
