package io.lnet.lnetctl.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.lnetctl.client.Reply;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each resource is a command on Lustre 2.17.0, its output and its exit status. */
class KernelParityTest {
    /** The kernel has these pools, and this router has none. */
    private static final String POOL_SIZES = "(fmr_\\w+|ntx): \\d+";

    private static final String OURS =
            "configured|drop_reasons|accept_\\w+|trust_high_ports|event_loops|skip_mr_route_setup|lnd_grace_period"
                    + "|busy_poll_us|max_intf|max_connections|max_handshakes|max_peer_nids|prefer_ipv6|large_nids"
                    + "|alive_router_check_interval|check_routers_before_use|avoid_asym_router_failure|selftest";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "net-show",
                "net-show-v",
                "net-show-v4",
                "peer-list",
                "peer-show",
                "peer-show-v4",
                "ping",
                "ping-failed",
                "route-show",
                "route-show-v",
                "routing-show",
                "stats-show",
                "global-show"
            })
    void printsWhatTheKernelPrintsToTheColumn(String name) throws IOException {
        String recording;
        try (InputStream in = getClass().getResourceAsStream(name + ".txt")) {
            recording = new String(in.readAllBytes(), UTF_8);
        }
        String command = recording.substring("$ lnetctl ".length(), recording.indexOf('\n'));
        String kernel = recording.substring(recording.indexOf('\n') + 1);

        Reply reply = new RecordedRouter().run(command.split(" ", -1));

        assertThat(without(OURS, reply.out()) + "exit " + reply.status() + "\n")
                .isEqualTo(kernel.replaceAll(POOL_SIZES, "$1: 0"));
        assertThat(reply.err()).isEmpty();
    }

    /** Removes these keys and whatever is indented below them. */
    private static String without(String keys, String yaml) {
        return yaml.replaceAll("(?m)^( +)(?:" + keys + "):.*\n(?:\\1 .*\n)*", "");
    }
}
