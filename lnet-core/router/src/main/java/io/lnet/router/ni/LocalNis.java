package io.lnet.router.ni;

import io.lnet.api.IpText;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.ConfigException;
import io.lnet.api.config.GlobalSettings;
import io.lnet.api.config.NiConfig;
import io.lnet.api.io.EventLoop;
import io.lnet.api.lnd.HandoverException;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.lnd.LndHost;
import io.lnet.internal.admin.LndAdministration;
import io.lnet.internal.admin.LndStatus;
import io.lnet.internal.admin.Mistakes;
import io.lnet.internal.admin.Reload;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.host.RouterPlatform;
import io.lnet.router.errors.InternalErrors;
import io.lnet.router.errors.LndFailures;
import io.lnet.router.errors.MistakeLog;
import io.lnet.router.forward.RouterLoop;
import io.lnet.router.table.Tables;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * Matches the configured NIs with the LNDs, which come and go in any order. Any thread may offer, withdraw and replace an
 * LND, and close; the rest is for the control loop.
 */
public final class LocalNis implements LndAdministration {
    private final RouterPlatform platform;
    private final Tables tables;
    private final Runnable onChange;
    private final InternalErrors errors;
    private final List<BiConsumer<Lnd, String>> failureWatchers = new ArrayList<>();
    private final ChangeQueue changes;
    private final RailWatch rails;
    private final BiFunction<NiConfig, GlobalSettings, NiSlot> newSlot;
    private final List<NiSlot> slots = new ArrayList<>();
    private final Map<NetType, LndSlot> lndSlots = new EnumMap<>(NetType.class);
    private final CompletableFuture<Void> started = new CompletableFuture<>();
    private final MistakeLog mistakes;
    private boolean closed;

    private record Host(RouterPlatform platform, Tables tables, MistakeLog mistakes) implements LndHost {
        @Override
        public void reportWrongNet(InetAddress from, Nid named) {
            // Until an NI has started, those who ask for it are right to.
            boolean isStarting = tables.topology().net(named.netValue()) == null
                    && tables.config().nis().stream().anyMatch(ni -> ni.net().equals(named.net()));
            if (!isStarting) {
                mistakes.note(Mistakes.Kind.WRONG_NET, IpText.of(from), named.toString());
            }
        }

        @Override
        public EventLoop loopOf(Nid neighbour) {
            return platform.loops().get(tables.peers().loopOf(neighbour));
        }

        @Override
        public EventLoop loopAfter(Nid neighbour, int places) {
            return platform.loops().get(tables.peers().loopAfter(neighbour, places));
        }

        @Override
        public GlobalSettings global() {
            return tables.settings().global();
        }
    }

    /** The listener runs after each change of an NI's address or usability. */
    public LocalNis(
            List<NiConfig> configs,
            RouterPlatform platform,
            Tables tables,
            List<RouterLoop> loops,
            InternalErrors errors,
            Runnable onChange) {
        this.errors = errors;
        this.mistakes = new MistakeLog(platform.control());
        this.platform = platform;
        this.tables = tables;
        this.onChange = onChange;
        this.changes = new ChangeQueue(platform.control(), errors, this::refresh);
        this.rails = new RailWatch(platform.routing());
        this.newSlot = (config, global) -> new NiSlot(config, global, platform, loops, this::publish, this::refresh);
        configs.forEach(
                config -> slots.add(newSlot.apply(config, tables.settings().global())));
    }

    public CompletableFuture<Void> started() {
        return started;
    }

    public List<NiSlot.State> states() {
        return slots.stream().map(NiSlot::state).toList();
    }

    /** Makes the NIs whose address is known visible to the loops. */
    public void publish() {
        tables.publish(slots.stream().map(NiSlot::ni).filter(Objects::nonNull).toList());
        onChange.run();
    }

    public void offer(Lnd lnd, String version) {
        changes.submit(() -> {
            InstalledLnd offer = new InstalledLnd(lnd, version);
            return lndSlot(offer.netType).offer(offer);
        });
    }

    public CompletableFuture<Void> withdraw(Lnd lnd) {
        return changes.run(() ->
                slotThatWasOffered(lnd).map(lndSlot -> lndSlot.withdraw(lnd)).orElseGet(CompletableFuture::allOf));
    }

    @Override
    public CompletableFuture<Reload> replace(Lnd successor) {
        return replace(successor, false);
    }

    @Override
    public CompletableFuture<Reload> force(Lnd successor) {
        return replace(successor, true);
    }

    private CompletableFuture<Reload> replace(Lnd successor, boolean forced) {
        return changes.run(() -> slotThatWasOffered(successor)
                .orElseThrow(() -> new HandoverException("the router has not been offered that LND"))
                .replace(successor, forced));
    }

    @Override
    public Runnable watchFailures(BiConsumer<Lnd, String> watcher) {
        platform.control().execute(() -> {
            failureWatchers.add(watcher);
            lndSlots.values().forEach(lndSlot -> lndSlot.tellLastFailure(watcher));
        });
        return () -> platform.control().execute(() -> failureWatchers.remove(watcher));
    }

    /** Takes what a loop's task or handler has thrown, and holds it against the LND whose code was running, if any was. */
    public void blame(Throwable failure) {
        lndSlots.values().stream()
                .filter(lndSlot -> lndSlot.wasRunningIn(failure))
                .findFirst()
                .ifPresentOrElse(
                        lndSlot -> lndSlot.threw(failure, LndFailures.Remedy.HANDOVER),
                        () -> errors.report("A task of the router", failure));
    }

    @Override
    public CompletableFuture<Boolean> serves(Lnd lnd) {
        return changes.run(() -> CompletableFuture.completedFuture(
                slotThatWasOffered(lnd).filter(lndSlot -> lndSlot.isHeldBy(lnd)).isPresent()));
    }

    @Override
    public CompletableFuture<List<LndStatus>> lnds() {
        return changes.run(() -> CompletableFuture.completedFuture(lndSlots.values().stream()
                .flatMap(lndSlot -> lndSlot.statuses().stream())
                .toList()));
    }

    /** Any thread may call. The change runs on the control loop while no other does. */
    public <T> CompletableFuture<T> exclusively(Supplier<CompletableFuture<T>> change) {
        return changes.run(change);
    }

    /**
     * Within {@link #exclusively}: starts the new NIs, and if none is refused, commits the rest of the change with them and
     * stops those that are gone. Otherwise it leaves everything as it was.
     */
    public CompletableFuture<Void> reconfigure(RouterConfig wanted, boolean allowPending, Runnable commitTheRest) {
        if (closed) {
            throw new IllegalStateException("the router is stopping");
        }
        NiUpdate update = new NiUpdate(slots, wanted.nis(), config -> newSlot.apply(config, wanted.global()));
        try {
            update.added.forEach(this::refresh);
            if (!allowPending) {
                update.refuseLosses();
            }
        } catch (ConfigException refusal) {
            return delete(update.added).thenCompose(undone -> CompletableFuture.failedFuture(refusal));
        }
        update.retune();
        slots.clear();
        slots.addAll(update.slots);
        commitTheRest.run();
        publish();
        return delete(update.removed);
    }

    /** Within {@link #exclusively}. */
    public RouterConfig inEffect(RouterConfig config) {
        Map<String, NiConfig> byLabel = new LinkedHashMap<>();
        for (NiConfig ni : config.nis()) {
            NiSlot fresh = newSlot.apply(ni, config.global());
            NiConfig effective = slots.stream()
                    .filter(slot -> NiUpdate.isSameNi(slot, fresh))
                    .findFirst()
                    .map(slot -> slot.inEffect(ni))
                    .orElse(ni);
            if (byLabel.put(effective.label(), effective) != null) {
                throw NiUpdate.duplicate(ni);
            }
        }
        return config.withNis(byLabel.values().toArray(NiConfig[]::new));
    }

    private static CompletableFuture<Void> delete(List<NiSlot> gone) {
        return CompletableFuture.allOf(gone.stream().map(NiSlot::delete).toArray(CompletableFuture<?>[]::new));
    }

    public CompletableFuture<Void> close() {
        return changes.run(() -> {
            closed = true;
            lndSlots.values().forEach(LndSlot::withdrawAll);
            return CompletableFuture.allOf(
                    lndSlots.values().stream().map(LndSlot::close).toArray(CompletableFuture<?>[]::new));
        });
    }

    /** Follows the links and the host's routing, and tries each pending NI. During a change this waits for its end. */
    public void refresh() {
        if (closed || changes.isBusy()) {
            return;
        }
        for (NiSlot slot : slots) {
            try {
                refresh(slot);
            } catch (ConfigException refusal) {
                started.completeExceptionally(refusal);
            }
        }
        reviewRails();
        if (slots.stream().noneMatch(NiSlot::awaitsBundle)) {
            started.complete(null);
        }
    }

    /** Follows the links of the NIs that have started, and starts none. */
    public void followLinks() {
        if (!closed && !changes.isBusy()) {
            slots.forEach(NiSlot::followLink);
            reviewRails();
        }
    }

    private void reviewRails() {
        rails.review(slots, tables.settings().global(), platform.control().nowNs());
    }

    private void refresh(NiSlot slot) {
        NetType type = slot.config().net().type();
        LndSlot lndSlot = type == null ? null : lndSlot(type);
        if (lndSlot != null && !lndSlot.isVacant()) {
            slot.stopIfLost();
        }
        slot.refresh(lndSlot);
    }

    private Optional<LndSlot> slotThatWasOffered(Lnd lnd) {
        return lndSlots.values().stream()
                .filter(lndSlot -> lndSlot.wasOffered(lnd))
                .findFirst();
    }

    private LndSlot lndSlot(NetType type) {
        return lndSlots.computeIfAbsent(
                type,
                key -> new LndSlot(
                        type,
                        new Host(platform, tables, mistakes),
                        () -> slots.stream()
                                .filter(slot -> slot.config().net().type() == type)
                                .toList(),
                        changes,
                        errors,
                        (lnd, cause) -> failureWatchers.forEach(watcher -> watcher.accept(lnd, cause))));
    }

    /** Those that LNDs have reported. */
    public MistakeLog mistakes() {
        return mistakes;
    }
}
