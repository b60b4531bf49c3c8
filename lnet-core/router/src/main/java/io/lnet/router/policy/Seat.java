package io.lnet.router.policy;

import io.lnet.api.policy.SelectionPolicy;
import io.lnet.api.policy.Selector;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** A policy that has passed its trial, with a selector for each loop. It serves until its first fault. */
public final class Seat {
    private final SelectionPolicy policy;
    private final String name;
    private final List<Selector> selectors;
    private final List<Pace> paces;
    private final AtomicBoolean dismissed = new AtomicBoolean();

    Seat(SelectionPolicy policy, String name, List<Selector> selectors) {
        this.policy = policy;
        this.name = name;
        this.selectors = selectors;
        this.paces = Stream.generate(Pace::new).limit(selectors.size()).toList();
    }

    public SelectionPolicy policy() {
        return policy;
    }

    public String name() {
        return name;
    }

    Selector selector(int loop) {
        return selectors.get(loop);
    }

    Pace pace(int loop) {
        return paces.get(loop);
    }

    boolean isDismissed() {
        return dismissed.get();
    }

    /** Stops every loop from calling it. Returns true to the first caller only. */
    boolean dismiss() {
        return dismissed.compareAndSet(false, true);
    }
}
