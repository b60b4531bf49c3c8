package io.lnet.router.forward;

import io.lnet.api.Nid;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.Burst;
import io.lnet.api.lnd.Lane;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.Header;
import io.lnet.internal.observe.ForwardedMessage;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PeerNi;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One burst on its way through the node. The next hop's loop has it written at once, so it never waits and no lane keeps it. What the socket does
 * not take goes on from there as ordinary messages, which borrow its memory. One loop has it at a time.
 */
final class BurstTransit implements Burst, ForwardedMessage, Transit.Owner {
    final Slab slab;
    private final RouterLoop home;
    private final Header header = new Header();
    private final Runnable send = this::send;
    private final Runnable countAsGone = this::countAsGone;
    private final Runnable giveBack = this::giveBack;

    private RouterLoop at;
    private @Nullable LanePort port;
    private @Nullable PeerNi sender;
    private @Nullable Ni ni;
    private @Nullable PeerNi nextHop;
    private int prefixBytes;
    private int bytes;
    private int messages;
    private int leastPayloadBytes;
    private int mostPayloadBytes;
    private long arrivedNs;

    /** Where the first frame lies that has been neither written nor made a message. */
    private int next;

    private int begunBytes;
    private int borrowers;
    private boolean isOffered;
    private boolean isInDoubt;

    BurstTransit(RouterLoop home, Slab slab) {
        this.home = home;
        this.slab = slab;
        at = home;
    }

    void begin(LanePort arrivedOn, PeerNi from, Ni by, PeerNi to, int prefix) {
        port = arrivedOn;
        sender = from;
        ni = by;
        nextHop = to;
        prefixBytes = prefix;
        bytes = 0;
        messages = 0;
        leastPayloadBytes = Integer.MAX_VALUE;
        mostPayloadBytes = 0;
        arrivedNs = home.events().nowNs();
        next = 0;
        isInDoubt = false;
    }

    void add(int payloadBytes) {
        messages++;
        bytes += prefixBytes + Header.BYTES + payloadBytes;
        leastPayloadBytes = Math.min(leastPayloadBytes, payloadBytes);
        mostPayloadBytes = Math.max(mostPayloadBytes, payloadBytes);
    }

    int messages() {
        return messages;
    }

    void passTo(RouterLoop ofNextHop) {
        at = ofNextHop;
        home.runOn(at, send);
    }

    private void send() {
        // It is a borrower itself, since a message may end at once.
        borrowers = 1;
        SendLink link = link();
        Lane lane = link.lane();
        if (lane != null && link.isClear()) {
            isOffered = true;
            lane.offer(this);
            isOffered = false;
        }
        while (next < bytes) {
            if (isInDoubt) {
                at.outbound().failInDoubt(nextMessage(), link);
            } else {
                at.outbound().dispatch(nextMessage());
            }
        }
        at.runOn(home, countAsGone);
        endLoan();
    }

    /** The lane has thrown, so what it has not reported may have left all the same. */
    void doubt() {
        isInDoubt = true;
    }

    /** Returns the message that the socket has taken a part of, if there is one. */
    @Nullable
    Transit written(StreamSocket socket, int taken) {
        if (!isOffered || taken < 0 || taken > bytes) {
            throw new IllegalStateException("the LND has written a burst that it does not have");
        }
        isOffered = false;
        SendLink link = link();
        WatchedSocket watched = at.socketWatch.of(socket, link.ni, link.neighbour);
        long startsAt = socket.writtenBytes() - taken;
        int whole = 0;
        for (; next < bytes && readNext() <= taken; whole++) {
            int end = frameEnd();
            watched.remember(header, true, startsAt + end);
            link.neighbour.countUnanswered(at.events().nowNs());
            at.outbound().discoverIfNew(header, link.neighbour);
            at.observers().forwarded(this);
            next = end;
        }
        if (whole > 0) {
            at.times.forwardedAtOnce(whole, at.events().nowNs() - arrivedNs);
            link.crossedAtOnce();
        }
        begunBytes = taken - next;
        return begunBytes == 0 ? null : at.outbound().beginAtOnce(nextMessage(), link);
    }

    /** Returns where the frame ends. */
    private int readNext() {
        header.readFrom(slab.memory(), (long) next + prefixBytes);
        return frameEnd();
    }

    private int frameEnd() {
        return (int) offset() + header.payloadLength();
    }

    private Transit nextMessage() {
        int end = readNext();
        Transit message = at.newMessage();
        message.header.copyFrom(header);
        message.port = port;
        message.sender = sender;
        message.forwarded = true;
        message.arrivedNs = arrivedNs;
        message.admittedNs = arrivedNs;
        message.path.forward(header.destination(), header.source(), message.arrivalNi());
        message.path.cameThrough(message.sender());
        message.lend(this, slab, offset(), header.payloadLength());
        at.counters().transitBegan();
        borrowers++;
        next = end;
        return message;
    }

    @Override
    public void released(Transit message) {
        endLoan();
    }

    private void endLoan() {
        if (--borrowers == 0) {
            at.runOn(home, giveBack);
        }
    }

    private void countAsGone() {
        home.counters().transitEnded(messages);
    }

    private void giveBack() {
        port = null;
        home.bursts.giveBack(this);
    }

    private SendLink link() {
        return Links.of(at, Objects.requireNonNull(nextHop)).sendingBy(Objects.requireNonNull(ni));
    }

    @Override
    public Nid nextHop() {
        return Objects.requireNonNull(nextHop).nid();
    }

    @Override
    public MemorySegment memory() {
        return slab.memory();
    }

    @Override
    public int bytes() {
        return bytes;
    }

    @Override
    public int leastPayloadBytes() {
        return leastPayloadBytes;
    }

    @Override
    public int mostPayloadBytes() {
        return mostPayloadBytes;
    }

    @Override
    public int begunBytes() {
        return begunBytes;
    }

    @Override
    public Header header() {
        return header;
    }

    @Override
    public Nid sender() {
        return Objects.requireNonNull(sender).nid();
    }

    @Override
    public long arrivedNs() {
        return arrivedNs;
    }

    @Override
    public long offset() {
        return (long) next + prefixBytes + Header.BYTES;
    }

    @Override
    public int readableBytes() {
        return header.payloadLength();
    }
}
