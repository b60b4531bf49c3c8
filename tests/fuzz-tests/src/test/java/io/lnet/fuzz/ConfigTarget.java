package io.lnet.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.config.ConfigException;
import io.lnet.config.FixedHost;
import io.lnet.internal.config.ConfigFormat;
import io.lnet.internal.config.ConfigSource;
import io.lnet.internal.config.RouterConfig;
import java.util.List;

/** A configuration file is refused in one line that names it, or its export reads back as the same export. */
record ConfigTarget(List<String> samples) implements Target {
    private static final ConfigFormat FORMAT = FixedHost.format();

    static ConfigTarget ofModprobe() {
        return new ConfigTarget(List.of("""
                alias ko2iblnd-opa ko2iblnd
                install ko2iblnd /bin/sh -c "echo it's loading"
                options lnet networks="tcp0(eth0, eth1), \\
                    o2ib1(ib0)[0,1]" forwarding=enabled # both ways
                options ko2iblnd peer_credits=32 peer_credits_hiw=16 ntx=2048
                """, """
                options lnet 'ip2nets="tcp(eth0) 10.0.[1-3].*; o2ib 10.*.*.1 # fabric"'
                options lnet routes="[o2ib2,tcp3] 2 10.0.2.[8-9]@o2ib:1; tcp7 10.0.1.7@tcp; tcp8 fd00::7@tcp:2"
                """, """
                options lnet networks=tcp large_router_buffers=4096 lnet_retry_count=3 accept_port=988
                options ksocklnd sock_timeout=20
                ksocklnd.credits=512
                """));
    }

    static ConfigTarget ofYaml() {
        return new ConfigTarget(List.of("""
                net:
                  - net type: tcp
                    policy: weighted
                    local NI(s):
                      - interfaces: {0: eth0}
                        tunables: &t {peer_credits: 32}
                        lnd tunables: {conns_per_peer: 2}
                  - net type: o2ib
                    local NI(s): [{nid: 10.2.0.1@o2ib, tunables: *t}]
                route:
                  - {net: o2ib2, gateway: '10.2.0.[8-9]@o2ib', hop: 2, priority: 1}
                routing: {enable: 1}
                """, """
                ip2nets:
                  - {net-spec: tcp1, interfaces: [eth0], ip-range: [10.0.1.*]}
                peer:
                  - primary nid: 10.0.0.7@tcp1
                    Multi-Rail: true
                    peer ni: [{nid: 10.0.1.7@tcp1}, {nid: 'fd00::4/127@tcp1'}]
                udsp:
                  - {src: tcp1, priority: 0}
                  - {idx: 0, dst: '*@o2ib2', rte: 10.2.0.8@o2ib}
                buffers: {tiny: 512, large: 64}
                global: {discovery: 0, retry_count: 3, policy: adaptive}
                """));
    }

    @Override
    public boolean accepts(byte[] input) {
        RouterConfig config;
        try {
            config = parse(new String(input, UTF_8));
        } catch (ConfigException refusal) {
            assertThat(refusal.getMessage()).startsWith("lnet.conf").hasLineCount(1);
            return false;
        }
        assertExportReadsBack(config);
        return !config.nis().isEmpty();
    }

    static void assertExportReadsBack(RouterConfig config) {
        String export = FORMAT.write(config);
        try {
            assertThat(FORMAT.write(parse(export))).isEqualTo(export);
        } catch (ConfigException e) {
            throw new AssertionError("this export is refused:\n" + export, e);
        }
    }

    private static RouterConfig parse(String text) {
        return FORMAT.parse(List.of(new ConfigSource("lnet.conf", text))).config();
    }

    @Override
    public List<byte[]> seeds() {
        return samples.stream().map(text -> text.getBytes(UTF_8)).toList();
    }
}
