package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.internal.admin.ForwardingStatus;
import io.lnet.internal.admin.Management;
import io.lnet.lnetctl.report.PeerReport;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "drain",
        description = {
            "Tell peers that routing is off, go on forwarding what still comes, and show who is sending.",
            "It lasts, across restarts too, until 'set routing 1' undoes it."
        })
final class DrainCommand implements Runnable {
    private static final Duration STEP = Duration.ofSeconds(1);
    private static final int STEPS_PER_REPORT = 5;
    private static final int NIDS_SHOWN = 3;

    /** A neighbour counts as sending until it has been silent this long. */
    private static final Duration RECENT = Duration.ofSeconds(10);

    @Option(
            names = {"-w", "--wait"},
            description = "Return when every recent neighbour has seen it, or has had time to, and none is sending.")
    boolean await;

    @Option(
            names = {"-t", "--timeout"},
            paramLabel = "SECONDS",
            description = "Wait, but fail after this long. The drain goes on.")
    @Nullable
    Integer timeout;

    @Option(
            names = {"-i", "--idle"},
            paramLabel = "SECONDS",
            description = "Wait, but only until nothing has come for this long.")
    @Nullable
    Integer idle;

    private final Invocation invocation;

    DrainCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        Duration limit = seconds("--timeout", timeout);
        Duration quiet = seconds("--idle", idle);
        set(invocation, true);
        long startNs = invocation.console().nowNs();
        ForwardingStatus status = invocation.manage(Management::forwarding);
        for (int step = 0; (await || timeout != null || idle != null) && !isIdle(status, quiet); step++) {
            if (status.state() == ForwardingStatus.State.ON) {
                throw new CommandFailure(Errno.EINTR, "routing was turned on again");
            }
            if (invocation.console().nowNs() - startNs >= limit.toNanos()) {
                print(status);
                throw new CommandFailure(Errno.ETIMEDOUT, "not idle after " + timeout + " s; the drain goes on");
            }
            if (step % STEPS_PER_REPORT == 0) {
                invocation.err().print(progress(status));
            }
            if (!invocation.flushAndPause(STEP)) {
                throw new CommandFailure(Errno.EINTR, "the wait was ended; the drain goes on");
            }
            status = invocation.manage(Management::forwarding);
        }
        print(status);
    }

    static void set(Invocation invocation, boolean drained) {
        invocation.manage(router -> router.drain(drained).exceptionally(failure -> {
            throw new CommandFailure(
                    Errno.EIO,
                    "it is in force, but a restart will undo it: "
                            + Objects.requireNonNullElse(failure.getCause(), failure)
                                    .getMessage());
        }));
    }

    static void warnIfDrained(Invocation invocation) {
        if (invocation.manage(Management::forwarding).drained()) {
            invocation.warn("the router stays drained; 'set routing 1' ends that");
        }
    }

    private static boolean isDrained(ForwardingStatus status) {
        return status.state() == ForwardingStatus.State.OFF
                || (status.state() == ForwardingStatus.State.DRAINING
                        && status.inTransit() == 0
                        && status.unaware().isEmpty()
                        && sendersWithin(STEP, status).isEmpty());
    }

    private static Duration seconds(String option, @Nullable Integer given) {
        return Duration.ofSeconds(
                given == null ? Integer.MAX_VALUE : Arguments.within(option, given, 0, Integer.MAX_VALUE));
    }

    private boolean isIdle(ForwardingStatus status, Duration quiet) {
        return status.inTransit() == 0
                && switch (status.state()) {
                    case ON -> false;
                    case DRAINING ->
                        isDrained(status)
                                || (idle != null && sendersWithin(quiet, status).isEmpty());
                    case OFF -> true;
                };
    }

    private static List<ForwardingStatus.Sender> sendersWithin(Duration time, ForwardingStatus status) {
        return status.senders().stream()
                .filter(sender -> sender.idle().compareTo(time) < 0)
                .toList();
    }

    private static String progress(ForwardingStatus status) {
        List<Nid> senders = sendersWithin(RECENT, status).stream()
                .map(ForwardingStatus.Sender::nid)
                .toList();
        return "draining: " + status.inTransit() + " in transit; "
                + (senders.isEmpty() ? "nobody is sending" : some("still sending", senders))
                + (status.unaware().isEmpty() ? "" : "; " + some("yet to notice", status.unaware())) + "\n";
    }

    private static String some(String what, List<Nid> nids) {
        return nids.size() + " " + what + ": "
                + nids.stream().limit(NIDS_SHOWN).map(Nid::toString).collect(Collectors.joining(", "))
                + (nids.size() > NIDS_SHOWN ? ", ..." : "");
    }

    private void print(ForwardingStatus status) {
        List<Block> senders = sendersWithin(RECENT, status).stream()
                .map(sender -> PeerReport.nid(sender.nid())
                        .put("idle_seconds", sender.idle().toSeconds())
                        .put("route_count", sender.messages())
                        .put("route_length", sender.bytes()))
                .toList();
        Block drain = new Block()
                .put("state", isDrained(status) ? "drained" : "draining")
                .put("in_transit", status.inTransit())
                .put("senders", senders)
                .put("yet_to_notice", status.unaware(), PeerReport::nid);
        invocation.print(Layout.CLASSIC, new Block().put("drain", drain));
    }
}
