package io.lnet.config;

import static io.lnet.config.Samples.combine;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.internal.config.ConfigSource;
import io.lnet.internal.config.ParsedConfig;
import io.lnet.internal.config.RouterConfig;
import java.util.List;
import org.junit.jupiter.api.Test;

class EditingTest {
    private final LustreFormat format = Samples.format();
    private final RouterConfig router = combine(Samples.text("router")).config();

    @Test
    void writesWhatTheKernelWroteWithoutItsOwnKeys() {
        String kernel = Samples.text("export-backup-2.17");
        String kernelOnly = "(?m)^ *(map_on_demand|fmr_\\w+|ntx|recovery_interval|router_sensitivity):.*\n";

        assertThat(format.write(combine(kernel).config())).isEqualTo(kernel.replaceAll(kernelOnly, ""));
    }

    @Test
    void readingWhatWasWrittenLosesNothing() {
        RouterConfig config = add(router, """
                net:
                - {net type: tcp7, policy: weighted}
                - {net type: tcp, policy: adaptive, interfaces: ["a:#\\"b", "null", 127.0.0.9]}
                global: {accept_port: 9988, policy: round-robin}
                udsp:
                - {dst: "*@tcp[1-2]", priority: 4}
                - {src: tcp, dst: "10.1.*.*@tcp"}
                - {dst: o2ib2, rte: 10.2.0.8@o2ib1}
                """);
        ParsedConfig again = combine(format.write(config));

        assertThat(format.write(again.config())).isEqualTo(format.write(config));
        assertThat(again.warnings()).isEmpty();
        assertThat(again.config().selection()).isEqualTo(config.selection());
        assertThat(GlobalKey.values())
                .allMatch(key ->
                        again.config().global().get(key) == config.global().get(key));
        assertThat(again.config())
                .usingRecursiveComparison()
                .ignoringCollectionOrder()
                .ignoringFieldsMatchingRegexes(".*origin", "global", "selection")
                .isEqualTo(config);
    }

    @Test
    void anAdditionChangesOnlyWhatItNames() {
        RouterConfig config = add(router, """
                net: [{net type: o2ib1, interfaces: [ib1, ib2], tunables: {credits: 64}}]
                route: [{net: o2ib2, gateway: 10.2.0.9@o2ib1, priority: 7}]
                peer: [{primary nid: 10.2.0.20@o2ib1, peer ni: 10.2.2.20@o2ib1}]
                """);

        assertThat(config.nis().subList(0, 2)).isEqualTo(router.nis().subList(0, 2));
        assertThat(config.nis().subList(2, 4)).map(NiConfig::tunables).containsOnly(new NiTunables(180, 32, 0, 64));
        assertThat(Samples.routes(config)).containsExactly("o2ib2 10.2.0.8@o2ib1 2 1", "o2ib2 10.2.0.9@o2ib1 -1 7");
        assertThat(config.peers().getFirst().nids()).hasSize(3);
        assertThat(add(router, "# nothing")).isEqualTo(router);
        assertThat(format.write(add(router, format.write(router)))).isEqualTo(format.write(router));
    }

    @Test
    void deletingWhatWasAddedRestoresTheConfiguration() {
        for (String fragment : List.of(
                "tcp9: { gateway: 10.1.0.7@tcp }",
                "net: [{net type: tcp3, interfaces: eth3}]\nudsp: [{src: tcp3, priority: 1}]",
                "peer: [{primary nid: 10.2.0.20@o2ib1, peer ni: 10.2.2.20@o2ib1}, {primary nid: 10.1.0.5@tcp}]")) {
            RouterConfig added = add(router, fragment);

            assertThat(format.write(added)).isNotEqualTo(format.write(router));
            assertThat(format.write(delete(added, fragment))).isEqualTo(format.write(router));
        }
    }

    @Test
    void aNetTakesItsRoutesWithIt() {
        RouterConfig config = delete(router, "net: [{net type: o2ib1}]");

        assertThat(Samples.nis(config)).isEqualTo("10.1.0.1@tcp");
        assertThat(config.routes()).isEmpty();
    }

    @Test
    void refusesToDeleteWhatIsNotThere() {
        assertThatThrownBy(() -> delete(router, "route: [{net: tcp9, gateway: 10.1.0.7@tcp}]"))
                .hasMessage("f:1: route: the route to tcp9 through 10.1.0.7@tcp is not configured");
    }

    private RouterConfig add(RouterConfig config, String text) {
        return format.addition(new ConfigSource("f", text)).edit().apply(config);
    }

    private RouterConfig delete(RouterConfig config, String text) {
        return format.deletion(new ConfigSource("f", text)).edit().apply(config);
    }
}
