<?xml version="1.0" encoding="UTF-8"?>
<!-- Whatever can be replaced at run time has a feature of its own, so that upgrading it refreshes nothing else. -->
<features name="lnet-${project.version}" xmlns="http://karaf.apache.org/xmlns/features/v1.6.0">

  <feature name="lnet" version="${project.version}" description="The router with its LNDs, policies and tools">
    <feature>lnet-core</feature>
    <feature>lnet-lnd-tcp</feature>
    <feature>lnet-lnd-o2ib</feature>
    <feature>lnet-provider-iwarp</feature>
    <feature>lnet-provider-rdma-core</feature>
    <feature>lnet-policy-health-credits</feature>
    <feature>lnet-policy-round-robin</feature>
    <feature>lnet-policy-weighted</feature>
    <feature>lnet-policy-adaptive</feature>
    <feature>lnet-config</feature>
    <feature>lnet-traffic</feature>
    <feature>lnet-events</feature>
    <feature>lnet-capture</feature>
    <feature>lnet-metrics</feature>
    <feature>lnet-selftest</feature>
    <feature>lnet-lnetctl</feature>
  </feature>

  <feature name="lnet-core" version="${project.version}" description="The API and the router">
    <feature>scr</feature>
    <bundle start-level="50">mvn:org.jctools/jctools-core/${jctools.version}</bundle>
    <bundle start-level="50">mvn:io.lnet/lnet-api/${project.version}</bundle>
    <bundle start-level="50">mvn:io.lnet/lnet-internal-api/${project.version}</bundle>
    <bundle start-level="60">mvn:io.lnet/lnet-router/${project.version}</bundle>
    <bundle start-level="60">mvn:io.lnet/lnet-reload/${project.version}</bundle>
  </feature>

  <feature name="lnet-verbs" version="${project.version}" description="The verbs API">
    <feature>lnet-core</feature>
    <bundle start-level="50">mvn:io.lnet/lnet-verbs/${project.version}</bundle>
  </feature>

  <feature name="lnet-provider-iwarp" version="${project.version}" description="iWARP over TCP in Java">
    <feature>lnet-verbs</feature>
    <bundle start-level="65">mvn:io.lnet/lnet-iwarp/${project.version}</bundle>
  </feature>

  <feature name="lnet-provider-rdma-core" version="${project.version}" description="RDMA adapters through rdma-core">
    <feature>lnet-verbs</feature>
    <bundle start-level="65">mvn:io.lnet/lnet-rdma-core/${project.version}</bundle>
  </feature>

  <feature name="lnet-lnd-tcp" version="${project.version}" description="The LND for tcp networks">
    <feature>lnet-core</feature>
    <bundle start-level="70">mvn:io.lnet/lnet-lnd-tcp/${project.version}</bundle>
  </feature>

  <feature name="lnet-lnd-o2ib" version="${project.version}" description="The LND for o2ib networks">
    <feature>lnet-verbs</feature>
    <bundle start-level="70">mvn:io.lnet/lnet-lnd-o2ib/${project.version}</bundle>
  </feature>

  <feature name="lnet-policy-health-credits" version="${project.version}" description="The default selection policy">
    <feature>lnet-core</feature>
    <bundle start-level="70">mvn:io.lnet/lnet-policy-health-credits/${project.version}</bundle>
  </feature>

  <feature name="lnet-policy-round-robin" version="${project.version}" description="Even turns among the healthiest rails">
    <feature>lnet-core</feature>
    <bundle start-level="70">mvn:io.lnet/lnet-policy-round-robin/${project.version}</bundle>
  </feature>

  <feature name="lnet-policy-weighted" version="${project.version}" description="Shares by link speed or weight">
    <feature>lnet-core</feature>
    <bundle start-level="70">mvn:io.lnet/lnet-policy-weighted/${project.version}</bundle>
  </feature>

  <feature name="lnet-policy-adaptive" version="${project.version}" description="Steers away from slow rails">
    <feature>lnet-core</feature>
    <bundle start-level="70">mvn:io.lnet/lnet-policy-adaptive/${project.version}</bundle>
  </feature>

  <feature name="lnet-config" version="${project.version}" description="Starts the router from lnet.conf">
    <feature>lnet-core</feature>
    <bundle start-level="50">mvn:org.snakeyaml/snakeyaml-engine/${snakeyaml.version}</bundle>
    <!-- The last to start, so that a router which says it is ready has all its parts. -->
    <bundle start-level="80">mvn:io.lnet/lnet-config/${project.version}</bundle>
  </feature>

  <feature name="lnet-lnetctl" version="${project.version}" description="Serves lnetctl's control socket">
    <feature>lnet-core</feature>
    <bundle start-level="50">mvn:info.picocli/picocli/${picocli.version}</bundle>
    <bundle start-level="75">mvn:io.lnet/lnet-lnetctl/${project.version}</bundle>
  </feature>

  <feature name="lnet-traffic" version="${project.version}" description="Sums traffic by peer, flow, job, user and operation">
    <feature>lnet-core</feature>
    <bundle start-level="70">mvn:io.lnet/lnet-traffic/${project.version}</bundle>
  </feature>

  <feature name="lnet-capture" version="${project.version}" description="Records forwarded messages as pcapng">
    <feature>lnet-core</feature>
    <bundle start-level="70">mvn:io.lnet/lnet-capture/${project.version}</bundle>
  </feature>

  <feature name="lnet-events" version="${project.version}" description="Keeps a history of events and changes">
    <feature>lnet-core</feature>
    <bundle start-level="70">mvn:io.lnet/lnet-events/${project.version}</bundle>
  </feature>

  <feature name="lnet-metrics" version="${project.version}" description="A Prometheus endpoint, off until it is given a port">
    <feature>lnet-core</feature>
    <bundle start-level="75">mvn:io.lnet/lnet-metrics/${project.version}</bundle>
  </feature>

  <feature name="lnet-ssh" version="${project.version}" description="Karaf's shell over SSH, with the lnet commands">
    <feature>lnet-lnetctl</feature>
    <feature>ssh</feature>
    <feature>bundle</feature>
  </feature>

  <feature name="lnet-selftest" version="${project.version}" description="Lustre's lst protocol, off until it is enabled, and the test of adapters">
    <feature>lnet-verbs</feature>
    <bundle start-level="75">mvn:io.lnet/lnet-selftest/${project.version}</bundle>
  </feature>

  <feature name="lnet-karaf-shim" version="${project.version}" description="Lets Karaf's shell work on JDK 25, and Karaf stop cleanly">
    <bundle start-level="2">mvn:io.lnet/lnet-karaf-shim/${project.version}</bundle>
  </feature>
</features>
