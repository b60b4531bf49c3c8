package io.lnet.router.forward;

import io.lnet.api.message.Header;
import io.lnet.api.message.MessageType;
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
    private static final long REQUEST_PORTALS = portals(6, 7, 28, 12, 13, 23, 26);

    private static final long REPLY_PORTALS = portals(4, 10, 25);

    /** A reply's match bits are its request's, plus one for each further MiB of its bulk. */
    private static final int PART_BITS = 6;

    private final Ring requests = new Ring();
    private final Ring replies = new Ring();

    private static final class Ring {
        /** Ids and times in turn. A node that forwards no RPC has none. */
        private volatile long[] entries = {};

        private long count;

        void add(Header header, long nowNs) {
            if (count == 0) {
                entries = new long[2 * KEPT];
            }
            long[] all = entries;
            int slot = (int) (count++ % KEPT);
            all[2 * slot] = header.matchBits() >>> PART_BITS;
            all[2 * slot + 1] = nowNs;
        }

        long completeSinceNs() {
            return count <= KEPT ? Long.MIN_VALUE : entries[2 * (int) (count % KEPT) + 1];
        }

        LongStream idsAfter(long sinceNs) {
            long[] all = entries;
            return IntStream.range(0, (int) Math.min(count, all.length / 2))
                    .filter(slot -> all[2 * slot + 1] > sinceNs)
                    .mapToLong(slot -> all[2 * slot]);
        }
    }

    /** Returns whether the message is a server's reply. */
    boolean note(Header header, long nowNs) {
        if (header.type() != MessageType.PUT || Integer.compareUnsigned(header.portal(), Long.SIZE) >= 0) {
            return false;
        }
        long portal = 1L << header.portal();
        boolean isReply = (portal & REPLY_PORTALS) != 0;
        if (isReply) {
            replies.add(header, nowNs);
        } else if ((portal & REQUEST_PORTALS) != 0) {
            requests.add(header, nowNs);
        }
        return isReply;
    }

    /** Whether a request has come since that time whose reply has not. The reply may have taken another router. */
    public static boolean awaitReply(List<RouterLoop> loops, long sinceNs) {
        List<RecentRpcs> all = loops.stream().map(loop -> loop.inbound().rpcs).toList();
        long knownSinceNs =
                all.stream().mapToLong(each -> each.replies.completeSinceNs()).reduce(sinceNs, Math::max);
        Set<Long> open = new HashSet<>();
        all.forEach(each -> each.requests.idsAfter(knownSinceNs).forEach(open::add));
        all.forEach(each -> each.replies.idsAfter(knownSinceNs).forEach(open::remove));
        return !open.isEmpty();
    }

    private static long portals(int... numbers) {
        return IntStream.of(numbers).mapToLong(number -> 1L << number).sum();
    }
}
