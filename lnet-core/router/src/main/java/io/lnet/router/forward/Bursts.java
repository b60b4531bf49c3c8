package io.lnet.router.forward;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.lnd.Burst;
import io.lnet.api.memory.Memory;
import io.lnet.api.message.Header;
import io.lnet.router.path.SoleWay;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Tables;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Takes bursts of small messages off one loop's connections, so that a flow's checks, path and credits are dealt with once for
 * each burst. Whatever needs a decision for each message takes the ordinary way: a choice of path, a rule, a doubtful source, or a
 * next hop with a queue. Only that loop may call.
 */
final class Bursts {
    private static final int MOST_MESSAGES = 128;
    private static final int BYTES = 136 * 1024;

    /** With these under way, messages take buffers of the pools again. */
    private static final int MOST_BURSTS = 16;

    private static final long RETRY_NS = TimeUnit.MINUTES.toNanos(1);
    private static final int NIDS_BYTES = 2 * Long.BYTES;

    private final RouterLoop loop;
    private final List<RouterLoop> loops;
    private final Tables tables;
    private final SoleWay way;
    private final FaultRules faults;
    private final Memory memory;
    private final Header header = new Header();
    private final ArrayDeque<BurstTransit> spare = new ArrayDeque<>();
    private int made;
    private long noAllocationBeforeNs;
    private boolean isClosed;

    Bursts(RouterLoop.Parts parts, RouterLoop loop, List<RouterLoop> loops, SoleWay way) {
        this.way = way;
        this.loop = loop;
        this.loops = loops;
        tables = parts.tables();
        faults = parts.faults();
        memory = parts.platform().memory();
    }

    /** Returns the bytes that it has taken. */
    int arrive(LanePort port, Nid neighbour, MemorySegment frames, int start, int bytes, int prefixBytes) {
        header.readFrom(frames, (long) start + prefixBytes);
        PeerNi sender = tables.peers().find(neighbour);
        int limit = start + Math.min(bytes, BYTES);
        if (sender == null
                || !needsNoDecision(sender)
                || !hasFreeWay(port.ni())
                || !hasEnough(frames, start, limit, prefixBytes)) {
            return 0;
        }
        BurstTransit burst = take();
        if (burst == null) {
            return 0;
        }
        burst.begin(port, sender, way.ni(), way.node(), prefixBytes);
        int end = start;
        while (burst.messages() < MOST_MESSAGES && readIfAlike(frames, start, end, limit, prefixBytes)) {
            end += prefixBytes + Header.BYTES;
            loop.inbound().countWhole(port, sender, header, frames, end);
            end += header.payloadLength();
            burst.add(header.payloadLength());
        }
        MemorySegment.copy(frames, start, burst.memory(), 0, end - start);
        sender.heardAt(loop.events().nowNs());
        loop.health.received(port.ni(), sender);
        loop.counters().transitResumed(burst.messages());
        burst.passTo(loops.get(way.node().loop()));
        return end - start;
    }

    /** All its messages have been written, or have ended one by one. */
    void giveBack(BurstTransit burst) {
        spare.addLast(burst);
        if (isClosed) {
            close();
        }
    }

    void close() {
        isClosed = true;
        spare.forEach(burst -> memory.free(burst.slab));
        spare.clear();
    }

    private boolean needsNoDecision(PeerNi sender) {
        return tables.settings().routing()
                && !tables.settings().hasRules()
                && faults.isEmpty()
                && !loop.forwarding().holdsReplies()
                && SourceCheck.believes(loop, sender, header.source());
    }

    /** Whether the only way leads to another net of the same type, and to a node that takes what it is sent. */
    private boolean hasFreeWay(Ni arrival) {
        int net = header.destination().netValue();
        return net != arrival.net()
                && NetId.typeCodeOf(net) == NetId.typeCodeOf(arrival.net())
                && way.leadsTo(header.destination())
                && way.node().isUp()
                && way.node().sendCredits().available() > 0;
    }

    private boolean hasEnough(MemorySegment frames, int start, int limit, int prefixBytes) {
        int found = 0;
        for (int at = start;
                found < Burst.LEAST_MESSAGES && readIfAlike(frames, start, at, limit, prefixBytes);
                found++) {
            at += prefixBytes + Header.BYTES + header.payloadLength();
        }
        return found == Burst.LEAST_MESSAGES;
    }

    /** Reads the header of the frame at that place, if it is whole, legal and small, and begins like the first. */
    private boolean readIfAlike(MemorySegment frames, int first, int at, int limit, int prefixBytes) {
        int roomForPayload = limit - at - prefixBytes - Header.BYTES;
        if (roomForPayload < 0) {
            return false;
        }
        for (long word = 0; word < prefixBytes + NIDS_BYTES; word += Long.BYTES) {
            if (frames.get(ValueLayout.JAVA_LONG_UNALIGNED, at + word)
                    != frames.get(ValueLayout.JAVA_LONG_UNALIGNED, first + word)) {
                return false;
            }
        }
        return header.readFrom(frames, (long) at + prefixBytes).isValid()
                && header.payloadLength() <= Math.min(roomForPayload, BufferSize.SMALL.bytes);
    }

    private @Nullable BurstTransit take() {
        if (!spare.isEmpty() || made == MOST_BURSTS || loop.events().nowNs() < noAllocationBeforeNs) {
            return spare.pollLast();
        }
        try {
            BurstTransit burst = new BurstTransit(loop, memory.allocate(BYTES));
            made++;
            return burst;
        } catch (OutOfMemoryError refused) {
            noAllocationBeforeNs = loop.events().nowNs() + RETRY_NS;
            return null;
        }
    }
}
