---
lnet_router_ctl: /usr/lib/lnet-router/bin/lnetctl
lnet_router_drained_file: /var/lib/lnet-router/state/drained
# It exists from a change that needs a restart until the router has passed its test, so that a later run finishes the work.
lnet_router_unfinished_file: /var/lib/lnet-router-ansible/unfinished
# It exists while a drain is this role's, and not an administrator's.
lnet_router_own_drain_file: /var/lib/lnet-router-ansible/drained
lnet_router_has_new_package: "{{ lnet_router_deb is changed or lnet_router_rpm is changed or lnet_router_from_repository is changed }}"
