package io.lnet.testkit.invariants;

import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.policy.Candidates;
import io.lnet.api.policy.Choice;
import io.lnet.api.policy.Outcome;
import io.lnet.api.policy.SelectionPolicy;
import io.lnet.api.policy.Selector;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Knows which NIs of one node are fatal without asking its router, and objects when one of them is used. */
public final class FatalWatch {
    /** A link is read every second, but not while an NI closes, which may wait 5 s for its device. */
    private static final long LINK_NOTICE_NS = TimeUnit.SECONDS.toNanos(7);

    private final Journal journal;
    private final LongSupplier clock;
    private final Map<Nid, Long> linkDownSinceNs = new HashMap<>();
    private final Map<Nid, Start> starts = new HashMap<>();

    /** What the LND has reported of one start of an NI. */
    private static final class Start {
        private final LocalNi ni;
        private int reports;
        private boolean fatal;

        Start(LocalNi ni) {
            this.ni = ni;
        }
    }

    public FatalWatch(Journal journal, LongSupplier clock) {
        this.journal = journal;
        this.clock = clock;
    }

    public void link(Nid nid, boolean up) {
        if (up) {
            linkDownSinceNs.remove(nid);
        } else {
            linkDownSinceNs.putIfAbsent(nid, clock.getAsLong());
        }
    }

    /** The same policy, with each offer to it checked. */
    public SelectionPolicy watch(SelectionPolicy policy) {
        return new SelectionPolicy() {
            @Override
            public String name() {
                return policy.name();
            }

            @Override
            public boolean isDefault() {
                return policy.isDefault();
            }

            @Override
            public Selector newSelector() {
                return new WatchedSelector(policy.newSelector());
            }
        };
    }

    void started(LocalNi ni) {
        starts.put(ni.nid(), new Start(ni));
    }

    /** The router has been told. It knows once its control loop has caught up. */
    void reported(LocalNi ni, boolean fatal, EventLoop control) {
        Start start = starts.get(ni.nid());
        if (start != null && start.ni.equals(ni)) {
            int report = ++start.reports;
            start.fatal &= fatal;
            control.execute(() -> start.fatal |= fatal && report == start.reports);
        }
    }

    void used(Nid nid, String how) {
        Start start = starts.get(nid);
        Long downNs = linkDownSinceNs.get(nid);
        if (start != null && start.fatal) {
            journal.violated(Invariant.NO_FATAL_NI, nid + ", whose port has failed, was " + how);
        } else if (downNs != null && clock.getAsLong() - downNs > LINK_NOTICE_NS) {
            journal.violated(Invariant.NO_FATAL_NI, nid + ", whose link is down, was " + how);
        }
    }

    private final class WatchedSelector implements Selector {
        private final Selector selector;

        WatchedSelector(Selector selector) {
            this.selector = selector;
        }

        @Override
        public int select(Candidates candidates) {
            for (int i = 0; candidates.choice() == Choice.LOCAL_NI && i < candidates.size(); i++) {
                if (candidates.isFatal(i)) {
                    journal.violated(Invariant.NO_FATAL_NI, candidates.nid(i) + " is fatal, and was offered");
                }
                used(candidates.nid(i), "offered to the policy");
            }
            return selector.select(candidates);
        }

        @Override
        public void completed(Outcome outcome) {
            selector.completed(outcome);
        }
    }
}
