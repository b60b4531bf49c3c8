---
# Installs, configures and upgrades the hosts of the group lnet_routers, one at a time, and stops at the first that fails.
- name: LNet routers
  hosts: lnet_routers
  become: true
  serial: 1
  any_errors_fatal: true
  roles:
    - lnet_router
