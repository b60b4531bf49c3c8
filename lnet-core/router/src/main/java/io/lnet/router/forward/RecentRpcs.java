package io.lnet.router.forward;

import io.lnet.api.message.Header;
import io.lnet.internal.observe.RpcHead;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The latest Lustre requests and replies that one loop has forwarded, so that a stop can wait for the replies that are still
 * due. Only that loop may write. Another may read, and may miss the latest.
 */
public final class RecentRpcs {
    private static final int KEPT = 16_384;

    /** Those of OSTs, MDTs and the MGS. */
    private static final long REQUEST_PORTALS = RpcHead.portals(6, 7, 28, 12, 13, 23, 26);

    private static final long REPLY_PORTALS = RpcHead.portals(4, 10, 25);

    private static final long LOCK_CALLBACK_PORTAL = RpcHead.portals(15);

    /** A reply's match bits are its request's, plus one for each further MiB of its bulk. */
    private static final int PART_BITS = 6;

    private final RpcHead head = new RpcHead();
    private final Ring requests = new Ring();
    private final Ring replies = new Ring();
    private volatile long lockCallbackNs = Long.MIN_VALUE;

    private static final class Ring {
        /** Ids and times in turn. A node that forwards no RPC has none. */
        private volatile long[] entries = {};

        private long count;

        void add(long matchBits, long nowNs) {
            if (count == 0) {
                entries = new long[2 * KEPT];
            }
            long[] all = entries;
            int slot = (int) (count++ % KEPT);
            all[2 * slot] = matchBits >>> PART_BITS;
            all[2 * slot + 1] = nowNs;
        }

        long completeSinceNs() {
            return count <= KEPT ? Long.MIN_VALUE : entries[2 * (int) (count % KEPT) + 1];
        }

        LongStream idsBetween(long sinceNs, long untilNs) {
            long[] all = entries;
            return IntStream.range(0, (int) Math.min(count, all.length / 2))
                    .filter(slot -> all[2 * slot + 1] > sinceNs && all[2 * slot + 1] <= untilNs)
                    .mapToLong(slot -> all[2 * slot]);
        }
    }

    static boolean isReply(Header header) {
        return RpcHead.isPutTo(REPLY_PORTALS, header);
    }

    /** Returns whether the message is a server's reply. */
    boolean noteIfReply(Header header, long nowNs) {
        boolean isReply = isReply(header);
        if (isReply) {
            replies.add(header.matchBits(), nowNs);
        }
        return isReply;
    }

    /** The message has arrived whole, since its payload may say how its reply is to be known. */
    void noteIfRequest(Header header, MemorySegment memory, long offset, int readableBytes, long nowNs) {
        if (RpcHead.isPutTo(REQUEST_PORTALS, header)) {
            boolean isRead = head.read(memory, offset, readableBytes);
            requests.add(isRead ? head.replyMatchBits(header) : header.matchBits(), nowNs);
        } else if (RpcHead.isPutTo(LOCK_CALLBACK_PORTAL, header)) {
            lockCallbackNs = nowNs;
        }
    }

    /** Whether a request has come between those times whose reply has not. The reply may have taken another router. */
    public static boolean awaitReply(List<RouterLoop> loops, long sinceNs, long untilNs) {
        List<RecentRpcs> all = loops.stream().map(loop -> loop.inbound().rpcs).toList();
        long knownSinceNs =
                all.stream().mapToLong(each -> each.replies.completeSinceNs()).reduce(sinceNs, Math::max);
        Set<Long> open = new HashSet<>();
        all.forEach(each -> each.requests.idsBetween(knownSinceNs, untilNs).forEach(open::add));
        all.forEach(
                each -> each.replies.idsBetween(knownSinceNs, Long.MAX_VALUE).forEach(open::remove));
        return !open.isEmpty();
    }

    /** Whether any request has come since that time. */
    public static boolean sawRequest(List<RouterLoop> loops, long sinceNs) {
        return loops.stream()
                .anyMatch(loop -> loop.inbound()
                        .rpcs
                        .requests
                        .idsBetween(sinceNs, Long.MAX_VALUE)
                        .findAny()
                        .isPresent());
    }

    /** Whether a server has asked a client for a lock since that time. */
    public static boolean askedForLock(List<RouterLoop> loops, long sinceNs) {
        return loops.stream().anyMatch(loop -> loop.inbound().rpcs.lockCallbackNs >= sinceNs);
    }
}
