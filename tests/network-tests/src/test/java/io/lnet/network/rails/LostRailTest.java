package io.lnet.network.rails;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The second rail fails for good, with messages in its sockets. */
class LostRailTest extends TwoRailsFixture {
    /** Many times a ping's answer, so that the drop of one does not show in the count. */
    private static final int BYTES = 4000;

    @Test
    void whenARailLosesItsCarrierUnderLoadEachMessageArrivesOnceOrIsCounted() throws Exception {
        NodeProcess router = start();
        // The rail is slow, so that its sockets are full when it is cut.
        host.run("tc qdisc add dev eth2 root tbf rate 200kbit burst 16k limit 64k");
        stream(5000);
        await(() -> host.run("ss -Htn src 10.77.2.11"), sockets -> sockets.matches("(?s).*ESTAB +\\d+ +\\d{6,} .*"));

        far.run("ip link set port2 down");

        assertAllAreAccountedFor(router, 5000);
    }

    @Test
    void whenARailTurnsMuteEachMessageArrivesOnceOrIsCounted() throws Exception {
        assumeTrue(far.run("nft add table bridge loss || echo refused").isEmpty(), "nftables cannot filter a bridge");
        NodeProcess router = start();
        // Only the answers are lost, so what has left does arrive, and would arrive twice if it were resent.
        far.run("""
                nft 'add chain bridge loss out { type filter hook postrouting priority 0; }'
                nft add rule bridge loss out oifname port2 drop
                """);

        stream(5000);

        assertAllAreAccountedFor(router, 5000);
    }

    private NodeProcess start() throws Exception {
        NodeProcess router = startRouter(TWO_RAILS);
        startEnds();
        assertBothPortsCarryTheirShare();
        awaitAllArrived();
        await(() -> router.ask("stats show"), shown -> figure(shown, "route_length") >= putsStarted() * MIB);
        router.ask("stats reset");
        return router;
    }

    private void stream(int count) throws Exception {
        ends.ask("stream " + server + " " + count + " " + BYTES);
    }

    private void assertAllAreAccountedFor(NodeProcess router, int count) throws Exception {
        String counted = await(
                () -> router.ask("stats show"), shown -> routed(shown) + figure(shown, "drop_length") / BYTES == count);
        assertThat(figure(counted, "resend_count")).isPositive();
        await(() -> ends.ask("arrived"), all -> Long.parseLong(all) >= putsStarted() + routed(counted));
        assertThat(Long.parseLong(ends.ask("arrived"))).isLessThanOrEqualTo(putsStarted() + count);
        // The message that was cut in two fails at the server, and arrives when it is resent.
        assertThat(ends.ask("faults")).isIn("[]", "[FAILED]");
    }

    private static long routed(String shown) {
        return figure(shown, "route_length") / BYTES;
    }

    private static long figure(String shown, String key) {
        Matcher found = Pattern.compile(" " + key + ": (\\d+)").matcher(shown);
        assertThat(found.find()).as("%s in %s", key, shown).isTrue();
        return Long.parseLong(found.group(1));
    }
}
