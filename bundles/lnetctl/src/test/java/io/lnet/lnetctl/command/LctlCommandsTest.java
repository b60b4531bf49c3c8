package io.lnet.lnetctl.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetId;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.config.Origin;
import io.lnet.lnetctl.client.Reply;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LctlCommandsTest {
    private final RecordedRouter router = new RecordedRouter();

    private String out(String command) {
        return router.run(("lctl " + command).split(" ", -1)).out();
    }

    @Test
    void theTablesHaveTheKernelsColumns() {
        assertThat(out("get_param -n buffers routes")).isEqualTo("""
    pages count credits     min
        0  2048    2048    2047
        1 16384   16384   16383
      256  1024    1024    1023
    Routing enabled
    net      hops priority   state router
    tcp9        2        1    down 10.77.1.20@tcp
    """);
        assertThat(out("get_param -n nis").lines())
                .contains(
                        "nid                      status alive refs peer  rtr   max    tx   min",
                        "10.77.1.10@tcp               up     0    1    8    0   256   256   250");
        assertThat(out("get_param peers").lines())
                .contains(
                        "peers=",
                        "nid                      refs state  last   max   rtr   min    tx   min queue",
                        "10.77.1.20@tcp              1    up    -1     8     8     7     8     6 0");
        assertThat(out("get_param stats")).startsWith("stats=0 3 0 30 30 ").matches("stats=(\\d+ ){10}\\d+\n");
    }

    @Test
    void aParameterOfAFileSystemIsMissingAndTheRestAreStillPrinted() {
        Reply reply = router.run("lctl", "get_param", "-N", "mdt.*.md_stats", "nis");

        assertThat(reply)
                .isEqualTo(new Reply(
                        2, "nis\n", "error: get_param: param_path 'mdt.*.md_stats': No such file or directory\n"));
    }

    @Test
    void nidsAreListedAndPingedAsByLustre() {
        assertThat(out("list_nids")).isEqualTo("10.77.1.10@tcp\n10.77.2.10@o2ib\n");
        assertThat(out("ping 12345-10.77.2.30@o2ib")).isEqualTo("12345-0@lo\n12345-10.77.2.30@o2ib\n");
        assertThat(router.run("lctl", "ping", "10.77.1.99@tcp").status()).isOne();
    }

    @Test
    void theNearestNidIsAnOwnOneThenALocalOneThenARoutedOne() {
        assertThat(out("which_nid 1.1.1.1@tcp9 10.77.1.5@tcp 10.77.2.10@o2ib")).isEqualTo("10.77.2.10@o2ib\n");
        assertThat(out("which_nid 1.1.1.1@tcp9 10.77.1.5@tcp 10.77.1.4@tcp")).isEqualTo("10.77.1.5@tcp\n");
        assertThat(out("which_nid 1@gni 1.1.1.1@tcp9")).isEqualTo("1.1.1.1@tcp9\n");
        assertThat(router.run("lctl", "which_nid", "1@gni")).isEqualTo(new Reply(1, "", "No reachable NID\n"));
    }

    @Test
    void anExporterFindsTheKeysThatItRequires() {
        router.addPending(
                new NiConfig(NetId.parse("tcp5"), "eth9", null, NiTunables.DEFAULT, List.of(), Origin.PROGRAM),
                "missing");

        assertThat(router.run("global", "show", "-v").out()).contains("    max_intf: 200\n");
        assertThat(router.run("net", "show", "-v", "4").out()).contains("nid: 0.0.0.0@tcp5");
    }

    @Test
    void helpOffersJsonOnlyWhereThereIsSome() {
        assertThat(router.run("top", "--help").out()).contains("--interval").doesNotContain("--json");
        assertThat(router.run("fault", "drop", "show", "--help").out()).contains("--json");
    }

    @Test
    void eachCommandHasAManualPageWithItsOptions() {
        Map<String, String> pages = Lnetctl.manualPages("ctl", "1.2.3", new ScriptedConsole());

        assertThat(pages).containsKeys("ctl.8", "ctl-drain.8").doesNotContainKey("ctl-complete.8");
        assertThat(pages.get("ctl-net.8"))
                .contains("1.2.3", ".SH \"ctl net add\"", "\\-\\-peer\\-credits N", "  ctl net add \\-\\-net o2ib");
    }
}
