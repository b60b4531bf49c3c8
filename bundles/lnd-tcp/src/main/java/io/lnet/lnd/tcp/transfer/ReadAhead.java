package io.lnet.lnd.tcp.transfer;

import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.lnd.tcp.wire.ConnectionType;

/** Judges by a connection's latest frames how far a read should go beyond the next frame's headers. */
final class ReadAhead implements HandedOver {
    static final int SMALL_PAYLOAD_BYTES = 4096;

    private static final int SMALL_FRAMES_OF_A_STREAM = 8;
    private static final int FRAMES_PER_READ = 32;
    private static final int LEAST_BYTES = 8 * 1024;

    private int smallFramesInRow;
    private int lastFrameBytes;

    ReadAhead(ConnectionType type) {
        smallFramesInRow = type == ConnectionType.CONTROL ? SMALL_FRAMES_OF_A_STREAM : 0;
    }

    void sawFrame(int headerBytes, int payloadBytes) {
        lastFrameBytes = headerBytes + payloadBytes;
        smallFramesInRow =
                payloadBytes > SMALL_PAYLOAD_BYTES ? 0 : Math.min(smallFramesInRow + 1, SMALL_FRAMES_OF_A_STREAM);
    }

    boolean isStreamOfSmallFrames() {
        return smallFramesInRow == SMALL_FRAMES_OF_A_STREAM;
    }

    /** A long burst goes on in parts, so that the next hop works on one while this loop works on the next. */
    int bytes() {
        return lastFrameBytes == 0
                ? ReadBuffers.BYTES
                : Math.clamp((long) FRAMES_PER_READ * lastFrameBytes, LEAST_BYTES, ReadBuffers.BYTES);
    }

    @Override
    public void declare(HandoverFields fields) {
        smallFramesInRow = fields.value("smallFramesInRow", smallFramesInRow);
    }
}
