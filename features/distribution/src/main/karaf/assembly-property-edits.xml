<?xml version="1.0" encoding="UTF-8"?>
<property-edits xmlns="http://karaf.apache.org/tools/property-edits/1.0.0">
  <edits>
    <!-- Karaf's list of execution environments ends at Java 21. -->
    <edit>
      <file>custom.properties</file>
      <operation>put</operation>
      <key>org.osgi.framework.system.capabilities</key>
      <value>${eecap-21}, osgi.ee; osgi.ee="JavaSE"; version:List&lt;Version&gt;="22,23,24,25", ${felix-capabilities}, ${karaf-capabilities}</value>
    </edit>
    <!-- Nothing but the LNet ports listens. SIGTERM stops the router. -->
    <edit>
      <file>custom.properties</file>
      <operation>put</operation>
      <key>karaf.shutdown.port</key>
      <value>-1</value>
    </edit>
    <!-- File Install would rewrite each file of etc/ in place as it starts, and could read back half of one. -->
    <edit>
      <file>custom.properties</file>
      <operation>put</operation>
      <key>felix.fileinstall.enableConfigSave</key>
      <value>false</value>
    </edit>
    <!-- A router with a part missing exits, where Karaf would run on. -->
    <edit>
      <file>system.properties</file>
      <operation>put</operation>
      <key>karaf.require.successful.features.boot</key>
      <value>true</value>
    </edit>
    <!-- A restart needs none of these, so they start after the router does. -->
    <edit>
      <file>startup.properties</file>
      <operation>put</operation>
      <key>mvn:org.ops4j.pax.url/pax-url-aether/2.7.0</key>
      <value>89</value>
    </edit>
    <edit>
      <file>startup.properties</file>
      <operation>put</operation>
      <key>mvn:org.apache.karaf.config/org.apache.karaf.config.core/4.4.10</key>
      <value>89</value>
    </edit>
    <edit>
      <file>startup.properties</file>
      <operation>put</operation>
      <key>mvn:org.apache.karaf.features/org.apache.karaf.features.core/4.4.10</key>
      <value>90</value>
    </edit>
    <edit>
      <file>startup.properties</file>
      <operation>put</operation>
      <key>mvn:org.apache.felix/org.apache.felix.configurator/1.0.16</key>
      <value>90</value>
    </edit>
  </edits>
</property-edits>
