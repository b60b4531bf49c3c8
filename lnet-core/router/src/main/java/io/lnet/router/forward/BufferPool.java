package io.lnet.router.forward;

import io.lnet.api.Errno;
import io.lnet.api.NidView;
import io.lnet.internal.admin.Credits;
import io.lnet.internal.host.RouterMemory;
import io.lnet.router.table.Tables;
import io.lnet.router.table.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The node's buffers of one size, shared as in a switch. The first half goes to whoever asks. After that a destination gets
 * another only while it holds fewer than are free, so there is always room for one that holds none. One loop owns the pool,
 * and only that may call.
 */
final class BufferPool {
    /** Stalled neighbours may keep one part in this many, whoever waits. */
    private static final int STALLED_PART = 4;

    private static final int KEPT_PART = 4;
    private static final int NEARLY_EMPTY_PART = 8;

    /** By default 64 MiB, twice what a server has under way to one client. */
    private static final int ORDINARY_BACKLOG_PART = 16;

    private static final long LEAST_SCARCITY_NS = TimeUnit.SECONDS.toNanos(1);

    final BufferSize size;
    final RouterLoop owner;
    final StalledBuffers stalled;

    private final Tables tables;
    private final StallTimeout patience;
    private final BufferStock stock;
    private final DestinationShares shares;
    private final List<BufferCache> caches = new ArrayList<>();
    private final List<NetReserve> reserves = new ArrayList<>();
    private final List<DestinationShare> reviewed = new ArrayList<>();
    private final AtomicBoolean reviewDue = new AtomicBoolean();
    private final Runnable review = this::review;

    /** In use or kept by a loop, the reserves aside. */
    private int lent;

    private int reservesTaken;
    private boolean plentiful;
    private long scarceUntilNs;
    private int shownCapacity;
    private int fewestAvailable;

    BufferPool(BufferSize size, RouterLoop owner, Tables tables, RouterMemory memory, StallTimeout patience) {
        this.size = size;
        this.owner = owner;
        this.tables = tables;
        this.patience = patience;
        stock = new BufferStock(size, memory, owner.events(), this::serve);
        shares = new DestinationShares(tables);
        stalled = new StalledBuffers(this, patience);
    }

    void add(BufferCache cache) {
        caches.add(cache);
    }

    /** Gives the arrival a buffer, or returns false and resumes it later on its home loop. */
    boolean take(Transit arrival) {
        stock.retry(capacity(), arrival.home.numaNode);
        updatePlenty();
        if (plentiful && shares.waiting() == 0 && !stock.isEmpty()) {
            arrival.buffer = takeFromStock(arrival);
            lent++;
            noteFewest();
            if (arrival.home != owner) {
                advanceTo(caches.get(arrival.home.events().index()), arrival);
            }
            return true;
        }
        reserveOf(arrival).waiting++;
        refuseIfStopped(shares.enqueue(arrival), arrival.header.destination());
        serve();
        return false;
    }

    void giveBack(Transit message) {
        stock.giveBack(Objects.requireNonNull(message.buffer));
        if (message.reserve == null) {
            lent--;
        } else {
            message.reserve.taken = false;
            reservesTaken--;
        }
        if (message.share != null) {
            message.share.held--;
            shares.update(message.share);
        }
        if (message.shed) {
            stalled.returned();
        }
        serve();
    }

    /** Takes what a loop had kept. */
    void takeBack(List<PoolBuffer> buffers) {
        buffers.forEach(stock::giveBack);
        lent -= buffers.size();
        serve();
    }

    /** Any loop may call, when a link with buffers of this pool has stalled or moved. */
    void reviewSoon() {
        if (!reviewDue.getAndSet(true)) {
            owner.events().execute(review);
        }
    }

    /** Hands out what may be handed out now, and takes buffers from stalled neighbours for the rest. */
    void serve() {
        updatePlenty();
        while (shares.waiting() > 0 && serveOne()) {
            updatePlenty();
        }
        noteFewest();
    }

    /** How many buffers a loop may keep for the senders that filled them, before it gives those to others. Any loop may call. */
    int keptForOtherSenders() {
        return size.countIn(tables.config().buffers()) / KEPT_PART / caches.size();
    }

    int waiting() {
        return shares.waiting();
    }

    Credits snapshot() {
        noteFewest();
        int kept = caches.stream().mapToInt(BufferCache::keptCount).sum();
        return new Credits(capacity(), available() + kept, fewestAvailable);
    }

    private PoolBuffer takeFromStock(Transit arrival) {
        return stock.take(arrival.sender().nid(), arrival.home.numaNode, capacity());
    }

    private void advanceTo(BufferCache cache, Transit arrival) {
        int count = Math.min(size.advance, (unreserved() / 2 - lent) / caches.size() / 2);
        if (count > 0 && !stock.isEmpty()) {
            List<PoolBuffer> buffers = new ArrayList<>(count);
            while (buffers.size() < count && !stock.isEmpty()) {
                buffers.add(takeFromStock(arrival));
            }
            lent += buffers.size();
            cache.add(buffers);
        }
    }

    private boolean serveOne() {
        DestinationShare first = shares.first();
        if (stock.isHopeless()) {
            refuse(first, Errno.ENOMEM);
            return true;
        }
        boolean underThreshold = first.rank() < free();
        NetReserve reserve = underThreshold || free() > 0 ? null : wantedReserve();
        if (!underThreshold && reserve == null) {
            reclaim();
            return false;
        }
        if (stock.isEmpty()) {
            stock.growTowards(capacity(), Objects.requireNonNull(first.waiting.find(waiter -> true)).home.numaNode);
            if (free() <= 0) {
                reclaim();
            }
            return false;
        }
        grant(reserve == null ? shares.dequeue(first) : Objects.requireNonNull(shares.dequeue(reserve)), reserve);
        return true;
    }

    private void grant(Transit arrival, @Nullable NetReserve reserve) {
        DestinationShare share = Objects.requireNonNull(arrival.share);
        share.held++;
        shares.update(share);
        arrival.buffer = takeFromStock(arrival);
        arrival.reserve = reserve;
        if (reserve == null) {
            lent++;
        } else {
            reserve.taken = true;
            reservesTaken++;
        }
        sendHome(arrival);
    }

    private void refuse(DestinationShare share, int errno) {
        Transit arrival = shares.dequeue(share);
        shares.update(share);
        arrival.share = null;
        arrival.errno = errno;
        sendHome(arrival);
    }

    private void sendHome(Transit arrival) {
        reserveOf(arrival).waiting--;
        owner.pass(arrival, arrival.home, Transit.Step.RESUME);
    }

    /** To wait for a destination that has stopped would hold up everything behind the message. */
    private void refuseIfStopped(DestinationShare share, NidView destination) {
        if (share.held >= free() && stalledHoldTooMuch() && tables.hasStoppedTaking(destination)) {
            if (!share.hasLostMessages) {
                share.hasLostMessages = true;
                patience.shorten(owner.events().nowNs());
            }
            for (int left = share.waiting.size(); left > 0; left--) {
                refuse(share, Errno.ECANCELED);
            }
        }
    }

    /** With room to spare, a waiter is only past its own threshold, and gets ordinary back-pressure. */
    private void reclaim() {
        boolean isPressing = stalled.count() > unreserved() / 2
                || free() <= unreserved() / NEARLY_EMPTY_PART
                || patience.isShortened(owner.events().nowNs());
        if (isPressing && stalledHoldTooMuch()) {
            stalled.reclaim(unreserved() / ORDINARY_BACKLOG_PART);
        }
    }

    private boolean stalledHoldTooMuch() {
        return stalled.count() > unreserved() / STALLED_PART;
    }

    private void review() {
        reviewDue.set(false);
        shares.listWaiting(reviewed);
        for (int i = 0; i < reviewed.size(); i++) {
            DestinationShare share = reviewed.get(i);
            shares.update(share);
            Transit any = Objects.requireNonNull(share.waiting.find(waiter -> true));
            refuseIfStopped(share, any.header.destination());
        }
        reviewed.clear();
        serve();
    }

    /** It turns scarce at a half, and plentiful again at three eighths and a second later, so that it does not flap. */
    private void updatePlenty() {
        long nowNs = owner.events().nowNs();
        boolean now = plentiful ? lent < unreserved() / 2 : lent < unreserved() / 8 * 3 && nowNs >= scarceUntilNs;
        if (now != plentiful) {
            scarceUntilNs = nowNs + LEAST_SCARCITY_NS;
            plentiful = now;
            caches.forEach(cache -> cache.keep(now));
        }
    }

    private @Nullable NetReserve wantedReserve() {
        for (int i = 0; i < reserves.size() && reservesTaken < reserveCount(); i++) {
            NetReserve reserve = reserves.get(i);
            if (!reserve.taken && reserve.waiting > 0) {
                return reserve;
            }
        }
        return null;
    }

    private NetReserve reserveOf(Transit arrival) {
        for (int i = 0; i < reserves.size(); i++) {
            if (reserves.get(i).test(arrival)) {
                return reserves.get(i);
            }
        }
        reserves.add(new NetReserve(arrival.arrivalNi().net()));
        return reserves.getLast();
    }

    /** Only a router that has gateways can be in series with another. */
    private int reserveCount() {
        Topology topology = tables.topology();
        return topology.routes().isEmpty() ? 0 : topology.nets().size();
    }

    private int capacity() {
        return Math.max(size.countIn(tables.config().buffers()), reserveCount());
    }

    private int unreserved() {
        return Math.max(0, stock.obtainable(capacity()) - reserveCount());
    }

    private int free() {
        return unreserved() - lent;
    }

    private int available() {
        return free() <= 0 && shares.waiting() > 0 ? -shares.waiting() : capacity() - lent - reservesTaken;
    }

    /** The record starts anew when the size changes. */
    private void noteFewest() {
        int capacity = capacity();
        fewestAvailable = capacity == shownCapacity ? Math.min(fewestAvailable, available()) : available();
        shownCapacity = capacity;
    }
}
