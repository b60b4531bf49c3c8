---
- name: Note that a restart is under way
  ansible.builtin.copy:
    content: "version 1\n"
    dest: "{{ lnet_router_unfinished_file }}"
    mode: "0644"

- name: See whether the router is drained already
  ansible.builtin.stat:
    path: "{{ lnet_router_drained_file }}"
  register: lnet_router_drained

- name: Drain
  when: lnet_router_drain | bool and lnet_router_running.rc == 0
  block:
    - name: Note that the drain is this role's
      ansible.builtin.copy:
        content: "version 1\n"
        dest: "{{ lnet_router_own_drain_file }}"
        mode: "0644"
      when: not lnet_router_drained.stat.exists

    - name: Wait until the nodes have left
      ansible.builtin.command: "{{ lnet_router_ctl }} drain --timeout {{ lnet_router_drain_seconds | int }}"
      changed_when: true

- name: Restart
  ansible.builtin.systemd:
    name: lnet-router
    state: restarted
    daemon_reload: true

- name: Test that every NI is up
  ansible.builtin.command: "{{ lnet_router_ctl }} net show --json"
  register: lnet_router_nets
  changed_when: false
  until: >-
    lnet_router_nets.rc == 0 and (lnet_router_nets.stdout | from_json).net | map(attribute='local NI(s)') | flatten
    | rejectattr('status', 'equalto', 'up') | list | length == 0
  retries: 10
  delay: 2
  when: not ansible_check_mode

- name: Test that the nodes answer
  ansible.builtin.command:
    argv: "{{ [lnet_router_ctl, 'ping'] + lnet_router_test_nids }}"
  changed_when: false
  when: lnet_router_test_nids | length > 0

- name: See whose drain it is
  ansible.builtin.stat:
    path: "{{ lnet_router_own_drain_file }}"
  register: lnet_router_own_drain

- name: Enable
  ansible.builtin.command: "{{ lnet_router_ctl }} set routing 1"
  changed_when: true
  when: lnet_router_own_drain.stat.exists

- name: Note that the work is done
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop:
    - "{{ lnet_router_own_drain_file }}"
    - "{{ lnet_router_unfinished_file }}"

- name: Let the nodes take up the router again
  ansible.builtin.wait_for:
    timeout: "{{ lnet_router_settle_seconds }}"
