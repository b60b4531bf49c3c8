package io.lnet.router.admin;

import io.lnet.api.config.ConfigException;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.Origin;
import io.lnet.internal.config.Difference;
import io.lnet.internal.config.RouterConfig;
import io.lnet.router.forward.RouterLoop;
import io.lnet.router.ni.LocalNis;
import io.lnet.router.policy.Policies;
import io.lnet.router.table.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves a running node to a new configuration. Everything that can refuse it is asked before anything changes. */
public record Reconfiguration(
        Tables tables, LocalNis nis, Policies policies, List<RouterLoop> loops, List<Consumer<RouterConfig>> watchers) {
    private static final Logger LOG = LoggerFactory.getLogger(Reconfiguration.class);
    private static final List<GlobalKey> FIXED_AT_START =
            List.of(GlobalKey.EVENT_LOOPS, GlobalKey.ACCEPT_PORT, GlobalKey.ACCEPT_PORT_BULK, GlobalKey.ACCEPT_BACKLOG);

    public Reconfiguration(Tables tables, LocalNis nis, Policies policies, List<RouterLoop> loops) {
        this(tables, nis, policies, loops, new ArrayList<>());
    }

    /** On the control loop. Policies can also be chosen directly, so their registry has the last word. */
    RouterConfig current() {
        RouterConfig config = tables.config();
        return config.withSelection(policies.choices(config.selection().udsp()));
    }

    CompletableFuture<RouterConfig> update(UnaryOperator<RouterConfig> change, boolean allowPending) {
        return nis.exclusively(() -> {
            RouterConfig before = current();
            RouterConfig next = change.apply(before);
            refuseFixedKeys(before, next);
            return nis.reconfigure(next, allowPending, () -> commit(before, next))
                    .thenCompose(done -> new EachLoop(loops).run(RouterLoop::resize))
                    .thenApply(done -> next);
        });
    }

    private void commit(RouterConfig before, RouterConfig next) {
        tables.reconfigure(next);
        policies.reconfigure(next);
        watchers.forEach(watcher -> tell(watcher, next));
        if (before.routing() != next.routing() && !tables.isDrained()) {
            LOG.info(next.routing() ? "Routing is on" : "Routing is advertised as off; forwarding goes on until idle");
        }
        String changes = Difference.summary(before, next);
        if (!changes.isEmpty()) {
            LOG.info("The configuration has changed: {}", changes);
        }
    }

    /** A watcher that throws must not leave a change half made. */
    private static void tell(Consumer<RouterConfig> watcher, RouterConfig config) {
        try {
            watcher.accept(config);
        } catch (RuntimeException e) {
            LOG.error("A watcher of the configuration threw", e);
        }
    }

    private static void refuseFixedKeys(RouterConfig before, RouterConfig next) {
        for (GlobalKey key : FIXED_AT_START) {
            if (before.global().get(key) != next.global().get(key)) {
                throw new ConfigException(
                        Origin.PROGRAM, key.key(), "it is " + before.global().get(key) + " until the router restarts");
            }
        }
    }
}
