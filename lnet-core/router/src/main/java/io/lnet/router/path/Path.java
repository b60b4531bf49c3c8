package io.lnet.router.path;

import io.lnet.api.MutableNid;
import io.lnet.api.NidView;
import io.lnet.api.policy.Choice;
import io.lnet.router.policy.Assignment;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Route;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where one message must go and, after selection, how. It is reused with its message. */
public final class Path {
    /** Which rules choose the path. */
    public enum Kind {
        /** Another node's message. */
        FORWARD,

        /** An own PUT or GET, which may take any rail of a multi-rail peer unless it names its source. */
        REQUEST,

        /** An own ping or push, which ignores the preferred source. */
        CONTROL,

        /** An administrator's ping: exactly the NID asked for. */
        PING,
        /** A recovery ping: exactly the NID asked for, and never resent. */
        PROBE,

        /** An own ACK or REPLY, which leaves the way that its request came. */
        RESPONSE
    }

    /** What is remembered of a policy's choice, to tell it the outcome. */
    static final class Leg {
        final Choice choice;

        /** Of the assignment whose policy chose, if one did. */
        long term;

        long startNs;
        long bytesAhead;

        Leg(Choice choice) {
            this.choice = choice;
        }
    }

    final Leg local = new Leg(Choice.LOCAL_NI);
    final Leg remote = new Leg(Choice.PEER_NI);
    int bytes;
    long startNs;

    Kind kind = Kind.FORWARD;
    final MutableNid requested = new MutableNid();
    final MutableNid originator = new MutableNid();

    @Nullable
    Ni fixedNi;

    @Nullable
    Ni arrivalNi;

    @Nullable
    PeerNi cameThrough;

    final MutableNid destination = new MutableNid();

    @Nullable
    Ni ni;

    @Nullable
    PeerNi nextHop;

    /** A route that was passed over because it leads back to where the message came from. */
    @Nullable
    Route loopingRoute;

    public void forward(NidView to, NidView from, Ni arrivedOn) {
        reset(Kind.FORWARD, to, null);
        originator.set(from);
        arrivalNi = arrivedOn;
    }

    /** Names the neighbour that a forwarded message came from, so that it does not loop back there. */
    public void cameThrough(PeerNi neighbour) {
        cameThrough = neighbour;
    }

    public void respond(NidView to, Ni arrivedOn, PeerNi neighbour) {
        reset(Kind.RESPONSE, to, arrivedOn);
        cameThrough = neighbour;
    }

    public void reset(Kind rules, NidView to, @Nullable Ni source) {
        kind = rules;
        requested.set(to);
        fixedNi = source;
        arrivalNi = null;
        cameThrough = null;
        ni = null;
        nextHop = null;
    }

    /** Starts an attempt. */
    void begin(int payloadBytes, long nowNs) {
        bytes = payloadBytes;
        startNs = nowNs;
        loopingRoute = null;
        local.startNs = nowNs;
        remote.startNs = nowNs;
        local.term = Assignment.NO_TERM;
        remote.term = Assignment.NO_TERM;
    }

    /** On the next hop's loop: the message has its peer credit, and now waits for the local NI alone. */
    public void enterNi(int loop, long nowNs) {
        if (local.term != Assignment.NO_TERM) {
            local.startNs = nowNs;
            local.bytesAhead = ni().enteredBytes();
        }
        ni().share(loop).addEnteredBytes(bytes);
    }

    public void leaveNi(int loop) {
        ni().share(loop).addEnteredBytes(-bytes);
    }

    public @Nullable Route loopingRoute() {
        return loopingRoute;
    }

    public Kind kind() {
        return kind;
    }

    /** The NID for the header, which may be another rail of the node that was asked for. */
    public NidView destination() {
        return destination;
    }

    public Ni ni() {
        return Objects.requireNonNull(ni);
    }

    public PeerNi nextHop() {
        return Objects.requireNonNull(nextHop);
    }

    /** Whether the header will hold a large NID, that of a local NI aside. */
    public boolean hasLargeNid() {
        return destination.isLarge() || (kind == Kind.FORWARD && originator.isLarge());
    }

    /**
     * Whether the message may be readdressed to that rail of its destination. Another node's keeps to the size of NID that
     * was asked for, since the answer comes from that rail and must find its way back.
     */
    boolean mayEndAt(PeerNi rail) {
        return kind != Kind.FORWARD
                || (rail.nid().isLarge() == requested.isLarge() && (rail.carriesLargeNids() || !originator.isLarge()));
    }

    public boolean isLastHop() {
        return nextHop().nid().is(destination);
    }
}
