package io.lnet.router.policy;

import io.lnet.api.policy.SelectionPolicy;
import io.lnet.api.policy.Selector;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** A policy that has passed its trial, with a selector for each loop. It serves until its first fault. */
public final class ApprovedPolicy {
    private final SelectionPolicy policy;
    private final String name;
    private final List<Selector> selectors;
    private final List<SlowCallDetector> slowCalls;
    private final AtomicBoolean dismissed = new AtomicBoolean();

    ApprovedPolicy(SelectionPolicy policy, String name, List<Selector> selectors) {
        this.policy = policy;
        this.name = name;
        this.selectors = selectors;
        this.slowCalls =
                Stream.generate(SlowCallDetector::new).limit(selectors.size()).toList();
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

    SlowCallDetector slowCalls(int loop) {
        return slowCalls.get(loop);
    }

    boolean isDismissed() {
        return dismissed.get();
    }

    /** Stops every loop from calling it. Returns true to the first caller only. */
    boolean dismiss() {
        return dismissed.compareAndSet(false, true);
    }
}
