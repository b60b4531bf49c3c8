package io.lnet.router.ni;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.ConfigException;
import io.lnet.api.config.GlobalSettings;
import io.lnet.api.config.NiConfig;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Platform;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LndHost;
import io.lnet.router.forward.RouterLoop;
import io.lnet.router.table.Tables;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Matches the configured NIs with the LNDs, which come and go in any order. Only the control loop may call. */
public final class LocalNis {
    private final Platform platform;
    private final Tables tables;
    private final Runnable onChange;
    private final List<NiSlot> slots = new ArrayList<>();
    private final List<Lnd> offered = new ArrayList<>();
    private final Map<NetType, Attached> attached = new EnumMap<>(NetType.class);
    private final Map<NetType, CompletableFuture<Void>> detaching = new EnumMap<>(NetType.class);
    private final CompletableFuture<Void> started = new CompletableFuture<>();

    private record Attached(Lnd lnd, LndDriver driver) {}

    private record Host(Platform platform, Tables tables) implements LndHost {
        @Override
        public EventLoop loopOf(Nid neighbour) {
            return platform.loops().get(tables.peers().loopOf(neighbour.value()));
        }

        @Override
        public GlobalSettings global() {
            return tables.settings().global();
        }
    }

    /** The listener runs after each change of an NI's address or usability. */
    public LocalNis(
            List<NiConfig> configs, Platform platform, Tables tables, List<RouterLoop> loops, Runnable onChange) {
        this.platform = platform;
        this.tables = tables;
        this.onChange = onChange;
        configs.forEach(config -> slots.add(new NiSlot(config, platform, loops, this::publish)));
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

    public void add(Lnd lnd) {
        offered.add(lnd);
        refresh();
    }

    /** Completes when the LND's NIs have closed and it holds nothing. */
    public CompletableFuture<Void> remove(Lnd lnd) {
        offered.remove(lnd);
        NetType type = lnd.netType();
        Attached current = attached.get(type);
        if (current == null || !current.lnd().equals(lnd)) {
            return CompletableFuture.allOf();
        }
        attached.remove(type);
        CompletableFuture<Void> closed = CompletableFuture.allOf(slots.stream()
                        .filter(slot -> slot.config().net().type() == type)
                        .map(NiSlot::stop)
                        .toArray(CompletableFuture<?>[]::new))
                .thenRunAsync(current.driver()::close, platform.control());
        detaching.put(type, closed);
        refresh();
        return closed.thenRun(this::refresh);
    }

    public CompletableFuture<Void> removeAll() {
        offered.clear();
        List<CompletableFuture<Void>> closing = new ArrayList<>(detaching.values());
        List.copyOf(attached.values()).forEach(each -> closing.add(remove(each.lnd())));
        return CompletableFuture.allOf(closing.toArray(CompletableFuture<?>[]::new));
    }

    /** Follows the links, and tries each pending NI. */
    public void refresh() {
        for (NiSlot slot : slots) {
            try {
                slot.refresh(driverFor(slot.config().net().type()));
            } catch (ConfigException refusal) {
                started.completeExceptionally(refusal);
            }
        }
        if (slots.stream().noneMatch(NiSlot::awaitsBundle)) {
            started.complete(null);
        }
    }

    private @Nullable LndDriver driverFor(@Nullable NetType type) {
        if (type == null
                || !detaching.getOrDefault(type, CompletableFuture.allOf()).isDone()) {
            return null;
        }
        Attached current = attached.get(type);
        if (current == null) {
            current = offered.stream()
                    .filter(lnd -> lnd.netType() == type)
                    .findFirst()
                    .map(lnd -> new Attached(lnd, lnd.attach(new Host(platform, tables))))
                    .orElse(null);
            if (current == null) {
                return null;
            }
            attached.put(type, current);
        }
        return current.driver();
    }
}
