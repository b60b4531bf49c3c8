package io.lnet.selftest.adapter;

import static io.lnet.selftest.adapter.Loopback.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.memory.Slab;
import io.lnet.selftest.adapter.Loopback.Link;
import io.lnet.verbs.CmEvent;
import io.lnet.verbs.CmId;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.QueuePair;
import java.lang.foreign.MemorySegment;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** The transfers, keys and failures that the o2ib LND depends on. Each throws a {@link Loopback.Failure}, or passes. */
final class AdapterChecks {
    static final int MIB = 1 << 20;

    private static final int HEAD_BYTES = 120;
    private static final int MESSAGE_BYTES = 4096;
    private static final int KEY_BYTES = 64;

    // Work ids.
    private static final long RECEIVE = 1;
    private static final long SEND = 2;
    private static final long KEY = 3;
    private static final long WRITE = 4;
    private static final long DRAIN = 5;

    /** A key as its peer knows it. */
    record Sink(int key, long address) {}

    final Loopback loopback;
    final Slab source;
    final Slab target;
    private final Inet4Address address;

    /** The slabs have a MiB each. */
    AdapterChecks(Loopback loopback, Inet4Address address, Slab source, Slab target) {
        this.loopback = loopback;
        this.address = address;
        this.source = source;
        this.target = target;
        byte[] pattern = new byte[MIB];
        new Random(MIB).nextBytes(pattern);
        source.memory().copyFrom(MemorySegment.ofArray(pattern));
    }

    Link connect() {
        target.zero(0, MIB);
        return loopback.connect(address);
    }

    void sends() {
        Link link = connect();
        for (int length : new int[] {HEAD_BYTES, MESSAGE_BYTES}) {
            loopback.post(() -> link.second().postRecv(RECEIVE, target, 0, MESSAGE_BYTES));
            loopback.post(() ->
                    link.first().postSend(SEND, source, 0, HEAD_BYTES, source, HEAD_BYTES, length - HEAD_BYTES, true));
            loopback.success(SEND);
            require(loopback.success(RECEIVE).length() == length && holdsSource(length), "a send arrived changed");
        }
    }

    void writeIn(int fragments) {
        Link link = connect();
        Sink sink = invite(link, 0, MIB);
        int bytes = MIB / fragments;
        loopback.run(() -> {
            for (long at = 0; at < MIB; at += bytes) {
                Loopback.requireTaken(
                        link.first().postWrite(WRITE, source, at, bytes, sink.address() + at, sink.key(), false));
            }
        });
        signal(link.first(), link.second());
        revoke(link, sink);
        require(holdsSource(MIB), "the data was not in place when the send behind it came");
    }

    void deadKey() {
        Link link = connect();
        Sink dead = invite(link, KEY_BYTES, KEY_BYTES);
        revoke(link, dead);
        requireRefused(link, dead.key(), dead.address());
    }

    void writeOutside(int shift) {
        Link link = connect();
        Sink sink = invite(link, KEY_BYTES, KEY_BYTES);
        requireRefused(link, sink.key(), sink.address() + shift);
    }

    void reject() {
        List<CmId> ends = loopback.request(address);
        byte[] reason = "a reason of 24 bytes ...".getBytes(UTF_8);
        loopback.run(() -> ends.getLast().reject(reason));
        CmEvent event = loopback.event(ends.getFirst(), EventType.RDMA_CM_EVENT_REJECTED);
        require(
                event.getStatus() == CmEvent.REJECT_CONSUMER_DEFINED
                        && Arrays.equals(Arrays.copyOf(event.privateData(), reason.length), reason),
                "the reason did not come with " + event);
    }

    void noListener() {
        CmId listener = loopback.listen(address);
        InetSocketAddress nobody = (InetSocketAddress) loopback.call(listener::getSource);
        loopback.reset();
        CmEvent event = loopback.event(loopback.dial(nobody, new byte[0]), EventType.RDMA_CM_EVENT_REJECTED);
        require(event.getStatus() == CmEvent.REJECT_INVALID_SERVICE_ID, "it was reported as " + event);
    }

    void disconnect() {
        Link link = connect();
        invite(link, 0, MIB);
        loopback.post(() -> link.second().postRecv(RECEIVE, target, 0, MESSAGE_BYTES));
        loopback.run(() -> link.firstId().disconnect());
        loopback.event(event -> event.type() == EventType.RDMA_CM_EVENT_DISCONNECTED
                && !event.id().equals(link.firstId()));
        drain(link.second());
        require(loopback.completion(RECEIVE).status() != CompletionQueue.STATUS_SUCCESS, "a receive was not flushed");
    }

    /** Opens a key at the second end, between a request and its answer. */
    Sink invite(Link link, long offset, int length) {
        signal(link.first(), link.second());
        long opened = loopback.call(() -> link.second().openKey(KEY, target, offset, length));
        Loopback.requireTaken(opened);
        int key = opened == QueuePair.KEY_PENDING ? loopback.success(KEY).length() : (int) opened;
        signal(link.second(), link.first());
        return new Sink(key, loopback.call(() -> link.second().keyAddress(key)));
    }

    private void revoke(Link link, Sink sink) {
        loopback.post(() -> link.second().revokeKey(KEY, sink.key()));
        loopback.success(KEY);
    }

    private void signal(QueuePair from, QueuePair to) {
        loopback.post(() -> to.postRecv(RECEIVE, Slab.EMPTY, 0, 0));
        loopback.post(() -> from.postSend(SEND, Slab.EMPTY, 0, 0, true));
        loopback.success(RECEIVE);
        loopback.success(SEND);
    }

    /** The send behind the write arrives only if that was taken. */
    private void requireRefused(Link link, int key, long at) {
        loopback.post(() -> link.second().postRecv(RECEIVE, Slab.EMPTY, 0, 0));
        loopback.post(() -> link.first().postWrite(WRITE, source, 0, KEY_BYTES, at, key, false));
        loopback.post(() -> link.first().postSend(SEND, Slab.EMPTY, 0, 0, false));
        boolean taken = loopback.completion(RECEIVE).status() == CompletionQueue.STATUS_SUCCESS;
        drain(link.second());
        boolean untouched = target.memory().mismatch(MemorySegment.ofArray(new byte[MIB])) < 0;
        require(!taken && untouched, "the write was taken, so a peer can write where it was not invited");
    }

    private void drain(QueuePair queuePair) {
        loopback.run(() -> queuePair.drain(DRAIN));
        loopback.success(DRAIN);
    }

    private boolean holdsSource(int length) {
        return MemorySegment.mismatch(source.memory(), 0, length, target.memory(), 0, length) < 0;
    }
}
