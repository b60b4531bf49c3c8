package io.lnet.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs {@link SteadyPeers} in a JVM of its own, which ends with this one at the latest. */
final class SteadyTraffic implements AutoCloseable {
    private final Process process;
    private final BufferedReader output;

    /** Returns once messages flow. */
    SteadyTraffic(Topology topology) throws IOException {
        process = Traffic.java(
                        "io.lnet.osgi.SteadyPeers",
                        Integer.toString(topology.tcpPort()),
                        Integer.toString(topology.rdmaPort()))
                .redirectErrorStream(true)
                .start();
        output = process.inputReader();
        assertUndisturbed();
    }

    /** Messages still flow both ways; none was lost, doubled or corrupt; no connection closed; no health fell. */
    void assertUndisturbed() throws IOException {
        assertThat(noticed()).isEqualTo("[]");
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The time limit ends the reading below, which reports it.
    String noticed() throws IOException {
        CompletableFuture<Void> answered = new CompletableFuture<>();
        answered.orTimeout(Command.PATIENCE_SECONDS, TimeUnit.SECONDS).exceptionally(_ -> {
            process.toHandle().destroyForcibly();
            return null;
        });
        process.getOutputStream().write('\n');
        process.getOutputStream().flush();
        StringBuilder log = new StringBuilder();
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.startsWith(SteadyPeers.VERDICT)) {
                answered.complete(null);
                return line.substring(SteadyPeers.VERDICT.length());
            }
            log.append(line).append('\n');
        }
        throw new AssertionError("the traffic has stalled or the peers have ended: " + log);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
