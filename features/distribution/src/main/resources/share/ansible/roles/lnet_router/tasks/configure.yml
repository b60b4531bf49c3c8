---
- name: Set the router's arguments
  ansible.builtin.lineinfile:
    path: /etc/default/lnet-router
    regexp: "^{{ item.name }}="
    line: "{{ item.name }}={{ (item.prefix ~ item.value) | quote }}"
    create: true
    mode: "0644"
  loop:
    - {name: LNET_ARGS, prefix: "--config /etc/lnet.conf ", value: "{{ lnet_router_arguments }}"}
    - {name: LNET_JAVA_OPTS, prefix: "", value: "{{ lnet_router_java_options }}"}
  when: item.value | length > 0
  register: lnet_router_options

- name: Note that a restart is due
  ansible.builtin.copy:
    content: "version 1\n"
    dest: "{{ lnet_router_unfinished_file }}"
    mode: "0644"
  when: lnet_router_has_new_package | bool or lnet_router_options is changed

- name: Write lnet.conf, if the installed release accepts it
  ansible.builtin.copy:
    content: "{{ lnet_router_config }}"
    dest: /etc/lnet.conf
    mode: "0644"
    backup: true
    validate: "{{ lnet_router_ctl }} config check %s"
  register: lnet_router_file
  when: lnet_router_config | length > 0

- name: Check the host's own lnet.conf
  ansible.builtin.command: "{{ lnet_router_ctl }} config check /etc/lnet.conf"
  changed_when: false
  when: lnet_router_config | length == 0

- name: Apply it to a running router
  when: lnet_router_running.rc == 0
  block:
    - name: Apply the configuration
      ansible.builtin.command: "{{ lnet_router_ctl }} config apply"
      register: lnet_router_applied
      changed_when: lnet_router_applied.rc == 0 and (lnet_router_applied.stdout | from_yaml).changes | length > 0
      # A new release may have keys that the running one does not know.
      failed_when: >-
        lnet_router_applied.rc != 0 and 'until the router restarts' not in lnet_router_applied.stderr
        and not ('unknown key' in lnet_router_applied.stderr and lnet_router_has_new_package | bool)
  rescue:
    - name: Put back the file that works, so that a restart does no harm
      ansible.builtin.copy:
        src: "{{ lnet_router_file.backup_file }}"
        remote_src: true
        dest: /etc/lnet.conf
        mode: "0644"
      when: lnet_router_file.backup_file is defined

    - name: Stop here
      ansible.builtin.fail:
        msg: "{{ lnet_router_applied.stderr }}"
