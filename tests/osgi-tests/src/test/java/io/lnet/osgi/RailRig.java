package io.lnet.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.PolicyReport;
import io.lnet.internal.config.RouterConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;

/** Puts a router with two rails in place of the container's own, and keeps checked traffic flowing through it. */
final class RailRig {
    private final Bundle ownConfig;
    private final ServiceRegistration<RouterConfig> config;
    private final Administration router;
    private final Path output = Files.createTempFile("lnet", ".out");
    private final Process peers;

    RailRig(BundleContext context, Bundle ownConfig, int port) throws Exception {
        this.ownConfig = ownConfig;
        ownConfig.stop();
        Waits.until("the first router to stop", () -> context.getServiceReference(Administration.class) == null);
        NiConfig[] nis = Stream.of(RailPeers.FRONT, RailPeers.FIRST_RAIL, RailPeers.SECOND_RAIL)
                .map(Nid::parse)
                .map(NiConfig::of)
                .toArray(NiConfig[]::new);
        config = context.registerService(
                RouterConfig.class,
                RouterConfig.of(nis)
                        .withRouting(true)
                        .with(GlobalKey.EVENT_LOOPS, 2)
                        .with(GlobalKey.ACCEPT_PORT, port)
                        .with(GlobalKey.TRUST_HIGH_PORTS, 1),
                null);
        Waits.until("the router to start", () -> context.getServiceReference(Administration.class) != null);
        router = context.getService(context.getServiceReference(Administration.class));
        Waits.result(router.started());
        peers = Traffic.java("io.lnet.osgi.RailPeers", Integer.toString(port))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
    }

    void choose(String policy) throws Exception {
        Waits.result(router.selection().choose(policy, null));
    }

    PolicyReport report() throws Exception {
        return Waits.result(router.selection().policies());
    }

    void awaitActive(String policy) throws Exception {
        Waits.until(policy + " to serve", () -> report().node().active().equals(policy));
    }

    /** The first rail's share of the next PUTs by the per-NI counters, once those already under way have ended. */
    double firstRailsShare(int puts) throws Exception {
        sentAfter(sentAfter(new long[2], 0), 2 * RailPeers.IN_FLIGHT);
        // A PUT that waits for its rail's connection is overtaken by any number on the other rail.
        for (int rail : List.of(1, 2)) {
            Waits.until(
                    "a moment with no send on rail " + rail,
                    () -> Waits.result(router.nis()).get(rail).credits(),
                    credits -> credits.available() == credits.max());
        }
        long[] start = sentAfter(new long[2], 0);
        long[] end = sentAfter(start, puts);
        return (double) (end[0] - start[0]) / (end[0] + end[1] - start[0] - start[1]);
    }

    /** Ends the traffic, and fails if anything was lost. */
    void assertNoLoss() throws Exception {
        peers.getOutputStream().close();
        assertThat(peers.waitFor(Command.PATIENCE_SECONDS, TimeUnit.SECONDS))
                .as("every PUT has ended")
                .isTrue();
        assertThat(peers.exitValue()).as("%s", Files.readString(output)).isZero();
    }

    void restore() throws Exception {
        peers.destroyForcibly().waitFor();
        Files.delete(output);
        config.unregister();
        ownConfig.start();
    }

    private long[] sentAfter(long[] earlier, int more) throws Exception {
        long[] sent = new long[2];
        Waits.until("traffic", () -> {
            assertThat(peers.isAlive()).as("%s", Files.readString(output)).isTrue();
            List<NiStatus> nis = Waits.result(router.nis());
            Arrays.setAll(sent, rail -> nis.get(1 + rail).traffic().sent().put());
            return sent[0] + sent[1] >= earlier[0] + earlier[1] + more;
        });
        return sent;
    }
}
