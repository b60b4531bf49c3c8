package io.lnet.selftest.adapter;

import static io.lnet.selftest.adapter.Loopback.requireTaken;

import io.lnet.api.io.EventLoop;
import io.lnet.selftest.adapter.Loopback.Link;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.QueuePair;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Repeats one kind of work for a second, on the device's loop, and gives how many ended in each second. */
final class AdapterRates {
    private static final long DURATION_NS = TimeUnit.SECONDS.toNanos(1);
    private static final int IN_FLIGHT = 8;

    // Work ids. The completion of COUNTED ends one repetition.
    private static final long COUNTED = 11;
    private static final long OPENED = 12;
    private static final long OTHER = 13;

    private final AdapterChecks checks;
    private final Loopback loopback;
    private final EventLoop loop;

    AdapterRates(AdapterChecks checks, EventLoop loop) {
        this.checks = checks;
        this.loop = loop;
        loopback = checks.loopback;
    }

    double writesOfAMib() {
        Link link = checks.connect();
        AdapterChecks.Sink sink = checks.invite(link, 0, AdapterChecks.MIB);
        return repeat(
                IN_FLIGHT,
                () -> requireTaken(link.first()
                        .postWrite(COUNTED, checks.source, 0, AdapterChecks.MIB, sink.address(), sink.key(), true)),
                other -> {});
    }

    double smallSends() {
        Link link = checks.connect();
        return repeat(
                IN_FLIGHT / 2,
                () -> {
                    requireTaken(link.second().postRecv(OTHER, checks.target, 0, 256));
                    requireTaken(link.first().postSend(COUNTED, checks.source, 0, 256, true));
                },
                other -> {});
    }

    /** Each is opened for a MiB, and then revoked. */
    double keys(boolean oneAtATime) {
        Link link = checks.connect();
        checks.invite(link, 0, 1);
        QueuePair owner = link.second();
        return repeat(
                oneAtATime ? 1 : IN_FLIGHT - 1,
                () -> {
                    long key = owner.openKey(OPENED, checks.target, 0, AdapterChecks.MIB);
                    requireTaken(key < 0 || key == QueuePair.KEY_PENDING ? key : owner.revokeKey(COUNTED, (int) key));
                },
                opened -> requireTaken(owner.revokeKey(COUNTED, opened.length())));
    }

    private double repeat(int inFlight, Runnable start, Consumer<Loopback.Polled> onOther) {
        Run run = new Run(start, onOther);
        loopback.call(() -> run.begin(inFlight));
        return Loopback.await(run.rate);
    }

    private final class Run implements Consumer<Loopback.Polled> {
        private final CompletableFuture<Double> rate = new CompletableFuture<>();
        private final Runnable start;
        private final Consumer<Loopback.Polled> onOther;
        private long startNs;
        private int inFlight;
        private long ended;

        Run(Runnable start, Consumer<Loopback.Polled> onOther) {
            this.start = start;
            this.onOther = onOther;
        }

        Run begin(int count) {
            loopback.onCompletion(this);
            startNs = loop.nowNs();
            while (inFlight < count) {
                inFlight++;
                start.run();
            }
            return this;
        }

        @Override
        public void accept(Loopback.Polled polled) {
            try {
                Loopback.require(
                        polled.status() == CompletionQueue.STATUS_SUCCESS, "work ended with status " + polled.status());
                if (polled.id() == COUNTED) {
                    repetitionEnded();
                } else {
                    onOther.accept(polled);
                }
            } catch (Loopback.Failure e) {
                rate.completeExceptionally(e);
            }
        }

        private void repetitionEnded() {
            ended++;
            long tookNs = loop.nowNs() - startNs;
            if (tookNs < DURATION_NS && !rate.isDone()) {
                start.run();
            } else if (--inFlight == 0) {
                rate.complete(ended * 1e9 / tookNs);
            }
        }
    }
}
