package io.lnet.capture;

import io.lnet.api.NidPattern;
import io.lnet.api.message.Header;
import io.lnet.api.message.MessageType;
import io.lnet.internal.observe.Captures;
import io.lnet.internal.observe.ForwardedMessage;
import io.lnet.internal.observe.RpcHead;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A capture's filter, in a form that allocates nothing. */
final class MessageFilter {
    private final @Nullable NidPattern nids;
    private final int[] portals;
    private final Set<MessageType> types = EnumSet.noneOf(MessageType.class);
    private final long @Nullable [] job;

    MessageFilter(Captures.Filter filter) {
        nids = filter.nids();
        portals = filter.portals().stream().mapToInt(Integer::intValue).sorted().toArray();
        types.addAll(filter.types());
        job = filter.job() == null ? null : words(filter.job());
    }

    private static long[] words(String id) {
        long[] words = new long[RpcHead.JOB_WORDS];
        byte[] bytes = id.getBytes(StandardCharsets.UTF_8);
        int room = words.length * Long.BYTES;
        if (bytes.length > room) {
            throw new IllegalArgumentException("a job id has at most " + room + " bytes");
        }
        ByteBuffer.wrap(Arrays.copyOf(bytes, room))
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer()
                .get(words);
        return words;
    }

    /** The head is null unless the message is an RPC. */
    boolean passes(ForwardedMessage message, @Nullable RpcHead head) {
        Header header = message.header();
        boolean hasPortal = header.type() == MessageType.PUT || header.type() == MessageType.GET;
        return (types.isEmpty() || types.contains(header.type()))
                && (portals.length == 0 || (hasPortal && Arrays.binarySearch(portals, header.portal()) >= 0))
                && (job == null || (head != null && head.isRequest() && Arrays.equals(job, head.job)))
                && (nids == null
                        || nids.matches(header.source())
                        || nids.matches(header.destination())
                        || nids.matches(message.sender())
                        || nids.matches(message.nextHop()));
    }
}
