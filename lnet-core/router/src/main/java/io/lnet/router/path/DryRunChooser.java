package io.lnet.router.path;

import io.lnet.api.Nid;
import io.lnet.api.NidView;
import io.lnet.api.io.HostInterfaces;
import io.lnet.api.message.Header;
import io.lnet.api.policy.PolicyNames;
import io.lnet.api.policy.Signals;
import io.lnet.internal.admin.Explanation;
import io.lnet.router.policy.ApprovedPolicy;
import io.lnet.router.policy.Assignment;
import io.lnet.router.policy.FallbackSelector;
import io.lnet.router.table.NetInterface;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Route;
import io.lnet.router.table.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds one path as a loop would, but changes nothing: new selectors work on copies of the notes. It runs off the loops,
 * so it only glances at their signals.
 */
public final class DryRunChooser implements Chooser {
    private static final int MAX_REMARK_LENGTH = 200;

    private final Tables tables;
    private final Assignment assignment;
    private final List<Explanation.Step> steps = new ArrayList<>();

    public DryRunChooser(Tables tables, Assignment assignment) {
        this.tables = tables;
        this.assignment = assignment;
    }

    /** For a message of 1 MiB; empty if there is no path. */
    public Optional<Explanation> explain(Nid destination, HostInterfaces host, long nowNs) {
        Path path = new Path();
        path.reset(tables.settings().routing() ? Path.Kind.FORWARD : Path.Kind.REQUEST, destination, null);
        path.begin(Header.MTU, nowNs);
        CandidateList candidates = new CandidateList(tables.peers().loopOf(destination), tables, host);
        if (!new PathFinder(tables, this, candidates).find(path)) {
            return Optional.empty();
        }
        return Optional.of(new Explanation(
                path.destination().toNid(), path.ni().nid(), path.nextHop().nid(), List.copyOf(steps)));
    }

    @Override
    public NetInterface choose(CandidateList candidates, Path.Leg leg) {
        ApprovedPolicy approved = assignment.policyOf(candidates.get(0).net());
        candidates.showCopiedNotesOf(assignment.term());
        List<Explanation.Candidate> shown = IntStream.range(0, candidates.size())
                .mapToObj(i ->
                        new Explanation.Candidate(Signals.of(candidates, i), remark(approved, candidates.notes(i))))
                .toList();
        NetInterface winner = candidates.get(
                approved == null || candidates.size() == 1
                        ? FallbackSelector.select(candidates)
                        : approved.policy().newSelector().select(candidates));
        steps.add(new Explanation.Step(
                leg.choice, approved == null ? PolicyNames.FALLBACK : approved.name(), shown, winner.nid()));
        return winner;
    }

    private static String remark(@Nullable ApprovedPolicy approved, long[] notes) {
        String remark = approved == null ? "" : approved.policy().describe(notes);
        return remark.substring(0, Math.min(remark.length(), MAX_REMARK_LENGTH));
    }

    @Override
    public void markUsed(NetInterface chosen) {}

    @Override
    public void markUsed(Route route) {}

    @Override
    public PeerNi peerNi(NidView nid) {
        return tables.peers().peek(nid);
    }

    @Override
    public void rememberSource(PeerNi target, Ni source) {}

    @Override
    public boolean isMultiRail(NidView originator) {
        return true;
    }
}
