---
- name: Install the package, which leaves a running router alone
  ansible.builtin.import_tasks: install.yml

- name: Configure
  ansible.builtin.import_tasks: configure.yml

- name: Look for work that an earlier run left unfinished
  ansible.builtin.stat:
    path: "{{ lnet_router_unfinished_file }}"
  register: lnet_router_unfinished

- name: Drain, restart, test and enable
  ansible.builtin.import_tasks: restart.yml
  when: >-
    lnet_router_unfinished.stat.exists or lnet_router_has_new_package | bool or lnet_router_options is changed
    or lnet_router_running.rc != 0 or (lnet_router_running.stdout | from_yaml).version != lnet_router_installed.stdout.split()[-1]
    or 'until the router restarts' in lnet_router_applied.stderr | default('')

- name: Start the router at boot
  ansible.builtin.systemd:
    name: lnet-router
    enabled: true
