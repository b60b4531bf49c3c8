package io.lnet.router.ni;

import io.lnet.api.NetType;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import io.lnet.api.lnd.HandoverException;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LndHost;
import io.lnet.internal.admin.LndStatus;
import io.lnet.internal.admin.Reload;
import io.lnet.router.errors.InternalErrors;
import io.lnet.router.errors.LndFailures;
import io.lnet.router.handover.LndPart;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Which LND serves one net type, and how it passes to the next. Its steps run one at a time, in the queue that all changes
 * to the NIs share. Only the control loop may call.
 */
final class LndSlot implements LndFailures {
    private static final Logger LOG = LoggerFactory.getLogger(LndSlot.class);

    private final NetType type;
    private final LndHost host;
    private final EventLoop control;
    private final Supplier<List<NiSlot>> slots;
    private final Timer grace;
    private final InternalErrors errors;
    private final BiConsumer<Lnd, String> onFailure;
    private final RepairSchedule repairs;
    private final List<InstalledLnd> offers = new ArrayList<>();
    private @Nullable InstalledLnd serving;

    /** The last to have served or tried to, until it is withdrawn. */
    private @Nullable InstalledLnd answerable;

    private @Nullable LndPart<LndDriver> part;
    private @Nullable HandoverSteps vacancy;
    private String lastVersion = "";
    private long reloads;
    private long failedReloads;
    private @Nullable Reload lastReload;
    private long exceptions;
    private @Nullable String lastException;

    LndSlot(
            NetType type,
            LndHost host,
            Supplier<List<NiSlot>> slots,
            ChangeQueue changes,
            InternalErrors errors,
            BiConsumer<Lnd, String> onFailure) {
        this.errors = errors;
        this.onFailure = onFailure;
        this.type = type;
        this.host = host;
        this.control = host.platform().control();
        this.slots = slots;
        this.grace = control.newTimer(() -> changes.submit(this::graceEnded));
        this.repairs = new RepairSchedule(control, () -> changes.submit(this::repair));
    }

    /** The driver that can start an NI, attached on first need; null if there is none. */
    @Nullable
    LndDriver driver() {
        if (part == null && !offers.isEmpty()) {
            InstalledLnd first = offers.getFirst();
            answerable = first;
            part = new LndPart<>(Objects.requireNonNull(first.lnd.attach(host)), this);
            serve(first);
        }
        return part == null || vacancy != null ? null : part.live();
    }

    boolean isVacant() {
        return vacancy != null;
    }

    boolean isHeldBy(Lnd lnd) {
        return serving != null && serving.lnd.equals(lnd);
    }

    boolean wasOffered(Lnd lnd) {
        return offerOf(lnd).isPresent();
    }

    private Optional<InstalledLnd> offerOf(Lnd lnd) {
        return offers.stream().filter(offer -> offer.lnd.equals(lnd)).findFirst();
    }

    CompletableFuture<Void> offer(InstalledLnd offer) {
        offers.add(offer);
        return fillVacancy();
    }

    /** Completes when nothing refers to the LND any more. */
    CompletableFuture<Void> withdraw(Lnd lnd) {
        offers.removeIf(offer -> offer.lnd.equals(lnd));
        if (answerable != null && answerable.lnd.equals(lnd)) {
            answerable = null;
        }
        if (serving == null || !serving.lnd.equals(lnd)) {
            return done();
        }
        if (!serving.isReloadable || startedNis().isEmpty()) {
            return close();
        }
        return vacate().thenCompose(vacated -> fillVacancy()).thenRun(() -> {
            if (vacancy != null) {
                LOG.info("The {} LND has stopped; its connections wait {} s for a successor", type, graceSeconds());
            }
        });
    }

    CompletableFuture<Reload> replace(Lnd successor, boolean forced) {
        InstalledLnd next = offerOf(successor).orElseThrow();
        InstalledLnd old = serving;
        if (old == null && vacancy == null) {
            return takeEmptySeat(next);
        }
        if (old != null && !old.isReloadable) {
            return startCold(next);
        }
        if (!next.isReloadable && !forced) {
            throw new HandoverException("the new " + type + " LND cannot hand over connections");
        }
        CompletableFuture<Void> vacating = old == null ? done() : vacate();
        return vacating.thenCompose(vacated -> vacancy == null ? startCold(next) : takeOver(next))
                .exceptionallyCompose(failure -> forced ? startCold(next) : rollBack(old, failure));
    }

    /** Lets the predecessor go on, if there was one, and then fails with the cause. */
    private CompletableFuture<Reload> rollBack(@Nullable InstalledLnd old, Throwable failure) {
        CompletableFuture<Void> restoring = old == null ? done() : giveBack(old);
        return restoring.thenApply(restored -> {
            throw new HandoverException(describe(failure));
        });
    }

    @Override
    public void threw(Throwable failure, Remedy remedy) {
        if (!control.inLoop()) {
            control.execute(() -> threw(failure, remedy));
            return;
        }
        errors.report("The " + type + " LND", failure);
        exceptions++;
        lastException = describe(failure);
        if (answerable != null) {
            answerable.lastException = lastException;
            onFailure.accept(answerable.lnd, lastException);
        }
        if (part != null) {
            repairs.request(remedy);
        }
    }

    boolean wasRunningIn(Throwable failure) {
        return answerable != null && answerable.wasRunningIn(failure);
    }

    void tellLastFailure(BiConsumer<Lnd, String> watcher) {
        if (answerable != null && answerable.lastException != null) {
            watcher.accept(answerable.lnd, answerable.lastException);
        }
    }

    private CompletableFuture<Void> repair() {
        Remedy remedy = repairs.begin();
        InstalledLnd faulty = serving;
        if (remedy == Remedy.COLD_START || (remedy == Remedy.HANDOVER && faulty != null && !faulty.isReloadable)) {
            LOG.warn("The {} LND is closed and started again, to be rid of what its failure has left", type);
            return closeFor(faulty);
        }
        return remedy == Remedy.NONE || faulty == null ? done() : vacate().thenCompose(vacated -> giveBack(faulty));
    }

    /** Closes the NIs and the driver, whether they are live or wait for a successor. */
    CompletableFuture<Void> close() {
        LndPart<LndDriver> closing = part;
        grace.cancel();
        repairs.cancel();
        part = null;
        serving = null;
        vacancy = null;
        if (closing == null) {
            return done();
        }
        return CompletableFuture.allOf(slots.get().stream().map(NiSlot::stop).toArray(CompletableFuture<?>[]::new))
                .thenComposeAsync(
                        stopped -> closing.closeAtOnce(
                                LndDriver::close, host.platform().memory()),
                        control);
    }

    void withdrawAll() {
        offers.clear();
    }

    List<LndStatus> statuses() {
        List<LndStatus> all = new ArrayList<>();
        if (vacancy != null) {
            all.add(status(lastVersion, LndStatus.State.AWAITING_SUCCESSOR));
        }
        for (InstalledLnd offer : offers) {
            all.add(status(offer.version, offer == serving ? LndStatus.State.SERVING : LndStatus.State.STANDBY));
        }
        return all;
    }

    private LndStatus status(String version, LndStatus.State state) {
        return new LndStatus(type, version, state, reloads, failedReloads, lastReload, exceptions, lastException);
    }

    private CompletableFuture<Reload> takeEmptySeat(InstalledLnd next) {
        String from = offers.getFirst().version;
        return closeFor(next).thenApply(closed -> new Reload(now(), from, next.version, 0, 0, Duration.ZERO));
    }

    /** The NIs start again as soon as this change has ended. */
    private CompletableFuture<Reload> startCold(InstalledLnd next) {
        long startNs = control.nowNs();
        return closeFor(next).thenApply(closed -> {
            LOG.warn("The {} LND {} starts without the connections of {}", type, next.version, lastVersion);
            reloads++;
            lastReload =
                    new Reload(now(), lastVersion, next.version, 0, 0, Duration.ofNanos(control.nowNs() - startNs));
            return lastReload;
        });
    }

    /** Closes everything, and has that offer start next. */
    private CompletableFuture<Void> closeFor(@Nullable InstalledLnd next) {
        if (next != null && offers.remove(next)) {
            offers.addFirst(next);
        }
        return close();
    }

    /** Suspends the serving LND. One that cannot even do that is closed. */
    private CompletableFuture<Void> vacate() {
        return CompletableFuture.allOf(slots.get().stream().map(NiSlot::stopped).toArray(CompletableFuture<?>[]::new))
                .thenComposeAsync(
                        settled -> {
                            HandoverSteps steps = new HandoverSteps(host, Objects.requireNonNull(part), startedNis());
                            vacancy = steps;
                            serving = null;
                            offers.forEach(offer -> offer.refusedVacancy = false);
                            grace.scheduleAt(control.nowNs() + TimeUnit.SECONDS.toNanos(graceSeconds()));
                            return suspend(steps);
                        },
                        control);
    }

    private CompletableFuture<Void> suspend(HandoverSteps steps) {
        return steps.suspend().exceptionallyCompose(failure -> {
            threw(failure, Remedy.NONE);
            LOG.warn("The {} LND failed to hand over, so its connections are closed", type);
            return closeFor(answerable);
        });
    }

    private CompletableFuture<Void> fillVacancy() {
        InstalledLnd next = offers.reversed().stream()
                .filter(offer -> !offer.refusedVacancy)
                .findFirst()
                .orElse(null);
        if (vacancy == null || next == null) {
            return done();
        }
        return takeOver(next).thenAccept(reload -> {}).exceptionallyCompose(failure -> fillVacancy());
    }

    /** On failure the successors are dropped, and the handover is whole for the next taker. */
    private CompletableFuture<Reload> takeOver(InstalledLnd next) {
        HandoverSteps steps = Objects.requireNonNull(vacancy);
        return steps.takeOver(next.lnd)
                .thenApply(committed -> reloaded(steps, next))
                .exceptionallyCompose(failure -> {
                    next.refusedVacancy = true;
                    failedReloads++;
                    LOG.error("The {} LND {} did not take over: {}", type, next.version, describe(failure));
                    return suspend(steps).thenCompose(whole -> CompletableFuture.failedFuture(failure));
                });
    }

    private CompletableFuture<Void> giveBack(InstalledLnd old) {
        HandoverSteps steps = vacancy;
        if (steps == null) {
            return done();
        }
        return steps.takeOver(old.lnd).thenRun(() -> serve(old)).exceptionallyCompose(failure -> {
            threw(failure, Remedy.NONE);
            LOG.warn("The {} LND {} could not take its connections back, and starts without them", type, old.version);
            return closeFor(old);
        });
    }

    private Reload reloaded(HandoverSteps steps, InstalledLnd next) {
        Reload reload = new Reload(
                now(),
                lastVersion,
                next.version,
                steps.moved().connections(),
                steps.moved().transfers(),
                Duration.ofNanos(control.nowNs() - steps.startNs()));
        serve(next);
        reloads++;
        lastReload = reload;
        LOG.info(
                "The {} LND {} took over {} connections and {} transfers from {} in {} ms",
                type,
                reload.toVersion(),
                reload.connections(),
                reload.transfers(),
                reload.fromVersion(),
                reload.pause().toMillis());
        return reload;
    }

    private void serve(InstalledLnd offer) {
        grace.cancel();
        vacancy = null;
        serving = offer;
        answerable = offer;
        lastVersion = offer.version;
    }

    private CompletableFuture<Void> graceEnded() {
        if (vacancy == null || grace.isScheduled()) {
            return done();
        }
        LOG.warn("No {} LND took over within {} s, so its connections are closed", type, graceSeconds());
        return close();
    }

    private List<StartedNi> startedNis() {
        return slots.get().stream()
                .map(NiSlot::started)
                .filter(Objects::nonNull)
                .toList();
    }

    private int graceSeconds() {
        return host.global().get(GlobalKey.LND_GRACE_PERIOD);
    }

    private Instant now() {
        return Instant.EPOCH.plusNanos(host.platform().wallClockNs());
    }

    /** Only text is passed on, because an exception's stack trace would keep the failed LND's classes loaded. */
    private static String describe(Throwable failure) {
        Throwable cause = InternalErrors.unwrap(failure);
        return cause instanceof HandoverException ? String.valueOf(cause.getMessage()) : cause.toString();
    }

    private static CompletableFuture<Void> done() {
        return CompletableFuture.allOf();
    }
}
