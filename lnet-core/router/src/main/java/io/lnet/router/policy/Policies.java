package io.lnet.router.policy;

import io.lnet.api.io.EventLoop;
import io.lnet.api.policy.SelectionPolicy;
import io.lnet.api.policy.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The policies on offer, and which one the loops use. Only the control loop may call. */
public final class Policies {
    private static final Logger LOG = LoggerFactory.getLogger(Policies.class);

    private final List<EventLoop> loops;
    private final List<LoopPolicy> guards;
    private final List<SelectionPolicy> offered = new ArrayList<>();
    private @Nullable SelectionPolicy active;

    public Policies(List<EventLoop> loops) {
        this.loops = loops;
        this.guards = loops.stream().map(loop -> new LoopPolicy()).toList();
    }

    public LoopPolicy on(int loop) {
        return guards.get(loop);
    }

    public void add(SelectionPolicy policy) {
        offered.addFirst(policy);
        activateDefault();
    }

    public void remove(SelectionPolicy policy) {
        offered.remove(policy);
        activateDefault();
    }

    private void activateDefault() {
        SelectionPolicy chosen =
                offered.stream().filter(SelectionPolicy::isDefault).findFirst().orElse(null);
        if (Objects.equals(chosen, active)) {
            return;
        }
        active = chosen;
        LOG.info("Selecting interfaces with {}", chosen == null ? "the built-in fallback" : chosen.name());
        for (EventLoop loop : loops) {
            LoopPolicy guard = on(loop.index());
            if (chosen == null) {
                loop.execute(guard::useFallback);
            } else {
                String name = chosen.name();
                Selector selector = chosen.newSelector();
                loop.execute(() -> guard.use(name, selector));
            }
        }
    }
}
