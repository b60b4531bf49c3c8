package io.lnet.router.forward;

import io.lnet.api.ErrnoException;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Pipe;
import io.lnet.api.io.Sockets;
import io.lnet.api.lnd.Lane;
import io.lnet.router.table.LocalNet;
import io.lnet.router.table.Route;
import io.lnet.router.table.Tables;
import io.lnet.router.table.Topology;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One loop's pipes, opened on demand. Nothing waits for one: a payload that gets none is copied through its buffer. */
final class PipePool {
    static final int MAX_PIPES = 32;

    /** Below this, a pipe's further system calls cost about as much as the copies that it saves. */
    private static final int MIN_PIPED_BYTES = 128 * 1024;

    /** A destination may have this many times what is still free, so that a slow one leaves pipes for the rest. */
    private static final int PART_OF_FREE = 2;

    private static final Logger LOG = LoggerFactory.getLogger(PipePool.class);
    private static final long RETRY_NS = TimeUnit.MINUTES.toNanos(1);

    private final Sockets sockets;
    private final EventLoop loop;
    private final Tables tables;
    private final ArrayDeque<Pipe> free = new ArrayDeque<>(MAX_PIPES);
    private final List<Pipe> lent = new ArrayList<>(MAX_PIPES);

    /** Of the payloads in the lent pipes. */
    private final long[] destinations = new long[MAX_PIPES];

    private long nextAttemptNs;

    PipePool(Sockets sockets, EventLoop loop, Tables tables) {
        this.tables = tables;
        this.sockets = sockets;
        this.loop = loop;
    }

    /** Whether a pipe would save the copies of that payload. */
    boolean wouldServe(Transit arrival) {
        if (arrival.header.payloadLength() < MIN_PIPED_BYTES) {
            return false;
        }
        Lane lane = arrival.port().lane();
        return lane != null
                && lane.takesPipes()
                && leadsToPipes(arrival.header.destination().netValue());
    }

    @Nullable
    Pipe takeFor(Transit arrival) {
        if (arrival.buffer == null
                || !wouldServe(arrival)
                || arrival.home.observers().needPayloads()) {
            return null;
        }
        long destination = arrival.header.destination().digest();
        if (lentTo(destination) >= PART_OF_FREE * (MAX_PIPES - lent.size())) {
            return null;
        }
        Pipe pipe = free.isEmpty() && loop.nowNs() >= nextAttemptNs ? open() : free.pollLast();
        if (pipe != null) {
            destinations[lent.size()] = destination;
            lent.add(pipe);
        }
        return pipe;
    }

    void giveBack(Pipe pipe) {
        int index = lent.indexOf(pipe);
        destinations[index] = destinations[lent.size() - 1];
        lent.set(index, lent.getLast());
        lent.removeLast();
        pipe.clear();
        free.addLast(pipe);
    }

    private int lentTo(long destination) {
        int count = 0;
        for (int i = 0; i < lent.size(); i++) {
            count += destinations[i] == destination ? 1 : 0;
        }
        return count;
    }

    /** A guess, since the path is chosen once the payload has come. A wrong one costs only the copy. */
    private boolean leadsToPipes(int destinationNet) {
        Topology topology = tables.topology();
        LocalNet net = topology.net(destinationNet);
        for (int i = 0; net == null && i < topology.routes().size(); i++) {
            Route route = topology.routes().get(i);
            if (route.config().net().value() == destinationNet) {
                net = topology.net(route.gateway().net());
            }
        }
        Lane lane =
                net == null ? null : net.nis().getFirst().share(loop.index()).lane();
        return lane != null && lane.takesPipes();
    }

    private @Nullable Pipe open() {
        try {
            return sockets.openPipe();
        } catch (ErrnoException e) {
            if (nextAttemptNs == 0) {
                LOG.info(
                        "This loop has {} pipes, and copies the payloads beyond them: {}", lent.size(), e.getMessage());
            }
            nextAttemptNs = loop.nowNs() + RETRY_NS;
            return null;
        }
    }
}
