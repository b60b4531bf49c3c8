package io.lnet.iwarp;

import io.lnet.api.LogLimiter;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.IoVector;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.InetSocketAddress;
import java.util.zip.CRC32C;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Scratch memory that all of a device's connections on one loop share, so that an idle connection has none. Nothing in it
 * lasts beyond one read or write.
 */
final class Workspace {
    static final int INBOX_BYTES = 32 * 1024;
    static final int OUTBOX_BYTES = 32 * 1024;

    private static final Logger LOG = LoggerFactory.getLogger(IwarpProvider.class);

    final EventLoop loop;
    final MemorySegment inbox = Arena.ofAuto().allocate(INBOX_BYTES, Long.BYTES);
    final MemorySegment outbox = Arena.ofAuto().allocate(OUTBOX_BYTES, Long.BYTES);
    final IoVector vector = new IoVector(256);

    private final byte[] crcChunk = new byte[8192];
    private final LogLimiter limiter = new LogLimiter();

    Workspace(EventLoop loop) {
        this.loop = loop;
    }

    /** Goes through an array, since making a ByteBuffer of the range would allocate. */
    void update(CRC32C crc, MemorySegment memory, long offset, int length) {
        for (int done = 0; done < length; done += crcChunk.length) {
            int count = Math.min(crcChunk.length, length - done);
            MemorySegment.copy(memory, ValueLayout.JAVA_BYTE, offset + done, crcChunk, 0, count);
            crc.update(crcChunk, 0, count);
        }
    }

    void warnClosing(InetSocketAddress peer, String why) {
        if (limiter.allows(loop.nowNs())) {
            LOG.warn(
                    "Closing the iWARP connection with {}:{}: {}{}",
                    peer.getHostString(),
                    peer.getPort(),
                    why,
                    limiter.suppressedNote());
        }
    }
}
