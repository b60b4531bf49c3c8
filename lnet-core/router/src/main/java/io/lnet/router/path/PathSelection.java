package io.lnet.router.path;

import io.lnet.api.NidView;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.HostInterfaces;
import io.lnet.api.message.HealthStatus;
import io.lnet.router.policy.ApprovedPolicy;
import io.lnet.router.policy.Assignment;
import io.lnet.router.policy.FallbackSelector;
import io.lnet.router.policy.LoopPolicy;
import io.lnet.router.table.NetInterface;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Route;
import io.lnet.router.table.Tables;
import io.lnet.router.table.Usage;

/** Chooses the paths of one loop's messages, counts each against its interfaces, and tells the policy how it ended. */
public final class PathSelection implements Chooser {
    private final Tables tables;
    private final EventLoop events;
    private final int loop;
    private final LoopPolicy policy;
    private final PathFinder finder;
    private final LegOutcome outcome = new LegOutcome();
    private final SoleWay soleWay;
    private long choices;

    public PathSelection(Tables tables, EventLoop events, LoopPolicy policy, HostInterfaces host) {
        this.tables = tables;
        this.events = events;
        this.loop = events.index();
        this.policy = policy;
        this.soleWay = new SoleWay(tables);
        this.finder = new PathFinder(tables, this, new CandidateList(loop, tables, host));
    }

    /** Fills in the path, or returns false if there is none. Each path that is found must be {@link #finished}. */
    public boolean find(Path path, int bytes) {
        if (path.kind == Path.Kind.FORWARD && soleWay.leadsTo(path.requested)) {
            assign(path, bytes, soleWay.ni(), soleWay.node());
            return true;
        }
        path.begin(bytes, events.nowNs());
        if (!finder.find(path)) {
            return false;
        }
        countUse(path);
        return true;
    }

    /** Like {@link #find}, for a message that has only this way to its destination. */
    public void assign(Path path, int bytes, Ni ni, PeerNi destination) {
        path.begin(bytes, events.nowNs());
        path.destination.set(destination.nid());
        path.ni = ni;
        path.nextHop = destination;
        countUse(path);
    }

    public SoleWay soleWay() {
        return soleWay;
    }

    private void countUse(Path path) {
        path.ni().usage(loop).add(1, path.bytes);
        path.nextHop().usage(loop).add(1, path.bytes);
    }

    public void finished(Path path, HealthStatus status) {
        finished(path, path.local, path.ni(), status);
        finished(path, path.remote, path.nextHop(), status);
    }

    private void finished(Path path, Path.Leg leg, NetInterface used, HealthStatus status) {
        Usage usage = used.usage(loop);
        usage.add(-1, -path.bytes);
        if (leg.term == Assignment.NO_TERM) {
            return;
        }
        Assignment assignment = policy.assignment();
        ApprovedPolicy approved = assignment.policyOf(used.net());
        if (approved != null && leg.term == assignment.term()) {
            policy.completed(
                    approved, outcome.of(path, leg, used.nid(), status, events.nowNs(), usage.notes(leg.term)));
        }
    }

    @Override
    public NetInterface choose(CandidateList candidates, Path.Leg leg) {
        if (candidates.size() == 1) {
            return candidates.get(0);
        }
        Assignment assignment = policy.assignment();
        ApprovedPolicy approved = assignment.policyOf(candidates.get(0).net());
        if (approved == null) {
            return candidates.get(FallbackSelector.select(candidates));
        }
        candidates.showNotesOf(assignment.term());
        NetInterface chosen = candidates.get(policy.select(approved, candidates));
        leg.term = assignment.term();
        leg.bytesAhead = chosen.queuedBytes();
        return chosen;
    }

    @Override
    public void markUsed(NetInterface chosen) {
        chosen.usage(loop).markUsed(++choices);
    }

    @Override
    public void markUsed(Route route) {
        route.markUsed(loop, ++choices);
    }

    @Override
    public PeerNi peerNi(NidView nid) {
        return tables.peers().admitNamed(nid);
    }

    @Override
    public void rememberSource(PeerNi target, Ni source) {
        target.preferSource(source);
    }

    @Override
    public boolean isMultiRail(NidView originator) {
        PeerNi known = tables.peers().find(originator);
        return known != null && known.peer().isMultiRail();
    }
}
