package io.lnet.traffic;

import io.lnet.api.message.Header;
import io.lnet.internal.observe.RpcHead;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The requests whose replies may still come, shared by all loops because a reply comes on its server's. A request takes
 * the place of whatever has its hash, so under load only a sample of the replies finds its request.
 */
final class OpenRpcs {
    private static final int SLOT_BITS = 14;
    private static final int TAG = 0;
    private static final int SENT_NS = 1;
    private static final int OPCODE = 2;
    private static final int USER = 3;
    private static final int JOB = 4;
    private static final int SLOT_WORDS = JOB + RpcHead.JOB_WORDS;
    private static final long EMPTY = 0;
    private static final long BEING_WRITTEN = 2;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /** A reply's match bits are its request's, plus one for each further MiB of its bulk. */
    private static final int PART_BITS = 6;

    private final AtomicLongArray slots = new AtomicLongArray(SLOT_WORDS << SLOT_BITS);

    /** What a reply learns of its request. */
    static final class Request {
        final long[] job = new long[RpcHead.JOB_WORDS];
        long sentNs;
        long opcode;
        long user;
    }

    /**
     * An odd number. A client takes its match bits from its clock when it starts, so they tell clients apart. Its NID would
     * not do, since a reply may go to another of its rails.
     */
    private static long tagOf(long matchBits) {
        return (matchBits >>> PART_BITS) * GOLDEN_RATIO | 1;
    }

    private static int slotOf(long tag) {
        return (int) (tag >>> (Long.SIZE - SLOT_BITS)) * SLOT_WORDS;
    }

    void sent(Header header, RpcHead request, long nowNs) {
        long tag = tagOf(request.replyMatchBits(header));
        int slot = slotOf(tag);
        if (slots.getAndSet(slot + TAG, BEING_WRITTEN) == BEING_WRITTEN) {
            return;
        }
        slots.setPlain(slot + SENT_NS, nowNs);
        slots.setPlain(slot + OPCODE, request.opcode());
        slots.setPlain(slot + USER, request.user());
        for (int i = 0; i < RpcHead.JOB_WORDS; i++) {
            slots.setPlain(slot + JOB + i, request.job[i]);
        }
        slots.setRelease(slot + TAG, tag);
    }

    /** Takes out the request that the reply answers. Returns false if it is not here. */
    boolean take(Header reply, Request into) {
        long tag = tagOf(reply.matchBits());
        int slot = slotOf(tag);
        if (slots.getAcquire(slot + TAG) != tag) {
            return false;
        }
        into.sentNs = slots.getPlain(slot + SENT_NS);
        into.opcode = slots.getPlain(slot + OPCODE);
        into.user = slots.getPlain(slot + USER);
        for (int i = 0; i < RpcHead.JOB_WORDS; i++) {
            into.job[i] = slots.getPlain(slot + JOB + i);
        }
        // This fails if another request has taken the slot meanwhile.
        return slots.compareAndSet(slot + TAG, tag, EMPTY);
    }
}
