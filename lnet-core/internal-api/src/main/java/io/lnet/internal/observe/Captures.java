package io.lnet.internal.observe;

import io.lnet.api.NidPattern;
import io.lnet.api.message.MessageType;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Records forwarded messages as pcapng. Any thread may call. */
public interface Captures {
    /** Throws an {@link IllegalArgumentException} if too many captures are running. */
    Capture start(Filter filter, boolean withData);

    /**
     * The messages to record. A part that is null or empty passes all.
     *
     * @param nids matches a message's source, destination, sender or next hop
     * @param job matches only requests
     */
    record Filter(
            @Nullable NidPattern nids,
            Set<Integer> portals,
            Set<MessageType> types,
            @Nullable String job) {
        public static final Filter ALL = new Filter(null, Set.of(), Set.of(), null);
    }

    /** One capture, for one reader. It records until it is closed. */
    interface Capture extends AutoCloseable {
        /** What a file begins with. */
        byte[] header();

        /**
         * The blocks of each message since the last call, the oldest first. The reader makes them on its own thread, by calling the
         * supplier once before it takes more. It fails once the bundle has stopped.
         */
        CompletableFuture<Supplier<List<byte[]>>> take();

        /** The messages that had found no room by the last {@link #take}. */
        long lostMessages();

        /** What a file ends with, which has that count. */
        byte[] trailer();

        @Override
        void close();
    }
}
