---
# The deb or rpm, as a path on the control node. Without one, the package comes from the host's repositories.
lnet_router_package: ""
# With a repository: present, or latest to upgrade.
lnet_router_package_state: present

# The text of /etc/lnet.conf. Without one, the host's own file is used.
lnet_router_config: ""
# More arguments of lnet-router, such as --metrics 9842, and more options of its JVM. Without them, the host's own stay.
lnet_router_arguments: ""
lnet_router_java_options: ""

# NIDs that a router must be able to ping before it forwards again. Name a node on each net.
lnet_router_test_nids: []

# A site's only router must not be drained, since its clients would be left without a route.
lnet_router_drain: "{{ ansible_play_hosts_all | length > 1 }}"
lnet_router_drain_seconds: 600
# How long the nodes get to take up a router again, before the next one is drained.
lnet_router_settle_seconds: 5
