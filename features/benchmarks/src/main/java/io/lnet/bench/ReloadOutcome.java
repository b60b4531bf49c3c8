package io.lnet.bench;

import io.lnet.lnetctl.client.Client;
import io.lnet.lnetctl.client.ProcessConsole;
import io.lnet.lnetctl.client.Reply;
import java.time.Duration;
import java.util.List;

/** What {@code lnetctl lnd reload} printed. */
record ReloadOutcome(long connections, long transfers, double pauseMs) {
    /** Sends the command as lnetctl does, but from this process, which spares the processors a JVM's start. */
    static ReloadOutcome ofReloading(RouterProcess router, String lnd) {
        List<String> command = List.of("lnd", "reload", lnd);
        try (ProcessConsole console = new ProcessConsole(command, false)) {
            Reply reply = Client.call(router.instance().toString(), command, console, Duration.ofMinutes(1));
            if (reply.status() != 0) {
                throw new Failure("lnetctl lnd reload " + lnd + " failed:\n" + reply.err());
            }
            return parse(reply.out());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure("the reload was interrupted", e);
        }
    }

    static ReloadOutcome parse(String yaml) {
        return new ReloadOutcome(
                RouterCounters.read(yaml, "connections"),
                RouterCounters.read(yaml, "transfers"),
                RouterCounters.read(yaml, "pause_us") / 1e3);
    }
}
