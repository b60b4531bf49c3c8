package io.lnet.selftest.lst;

import io.lnet.api.message.Header;
import io.lnet.internal.endpoint.Buffer;
import java.util.List;
import java.util.Objects;

/** The bulk buffers of a client or of a server. Every send shares one copy of the pattern; each receive has its own sink. */
final class BulkMemory {
    private final List<Pool> sinks;
    private final Pool sources;
    private Buffer pattern = Buffer.EMPTY;
    private int sends;

    BulkMemory(Transport transport) {
        sinks = List.of(
                transport.newPool(4 << 10, 1024), transport.newPool(64 << 10, 256), transport.newPool(Header.MTU, 64));
        sources = transport.newPool(Header.MTU, 1);
    }

    Pool sinksFor(Bulk bulk) {
        for (Pool pool : sinks) {
            if (bulk.length() <= pool.bufferBytes()) {
                return pool;
            }
        }
        throw new IllegalArgumentException(bulk + " is too long");
    }

    /** The part of a buffer from {@link #sinksFor} that the bulk will fill, made ready for it. */
    static Buffer asSink(Buffer buffer, Bulk bulk) {
        Buffer sink = new Buffer(buffer.slab(), buffer.offset(), bulk.length());
        BulkPattern.poison(sink, bulk.check());
        return sink;
    }

    Buffer lendPattern(Bulk bulk) {
        if (sends == 0) {
            Buffer taken = Objects.requireNonNull(sources.tryTake());
            if (!taken.equals(pattern)) {
                pattern = taken;
                BulkPattern.fill(pattern);
            }
        }
        sends++;
        return new Buffer(pattern.slab(), pattern.offset(), bulk.length());
    }

    void returnPattern() {
        sends--;
        if (sends == 0) {
            sources.giveBack(pattern);
        }
    }
}
