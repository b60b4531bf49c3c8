package io.lnet.router.path;

import io.lnet.api.NidView;
import io.lnet.router.table.NetInterface;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Route;

/** The part of finding a path that has effects, which a dry run must not have. */
interface Chooser {
    /** Picks one of the candidates, of which there is at least one, as the policy of their net would. */
    NetInterface choose(CandidateList candidates, Path.Leg leg);

    void markUsed(NetInterface chosen);

    void markUsed(Route route);

    PeerNi peerNi(NidView nid);

    void rememberSource(PeerNi target, Ni source);

    boolean isMultiRail(NidView originator);
}
