package io.lnet.testkit.traffic;

import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.Endpoint;
import io.lnet.internal.endpoint.Target;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;

/** Makes the heads of Lustre's requests and replies. */
public final class Rpcs {
    public static final int READ = 3;
    public static final int WRITE = 4;
    public static final int GETATTR = 33;

    /** Where the body of a request begins. */
    public static final int BODY_AT = 48;

    private static final int BODY_BYTES = 184;
    private static final int BODY_VERSION = 3;

    private Rpcs() {}

    /** Its second and third buffers have odd lengths, so that the fourth lies behind padding. */
    public static byte[] request(int opcode, String job, int uid, int... extents) {
        byte[] bytes = message(4711, BODY_BYTES, 5, 3, 16 * extents.length);
        ByteBuffer out = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        out.putInt(BODY_AT + 16, opcode).putInt(BODY_AT + 56, 0x200).putInt(BODY_AT + 144, uid);
        out.put(BODY_AT + 152, job.getBytes(StandardCharsets.UTF_8));
        for (int i = 0; i < extents.length; i++) {
            out.putInt(BODY_AT + BODY_BYTES + 16 + 16 * i + 8, extents[i]);
        }
        return bytes;
    }

    /** It has only a body, as an early reply does. */
    public static byte[] reply() {
        return message(4713, BODY_BYTES);
    }

    private static byte[] message(int type, int... lengths) {
        int bodyAt = (32 + 4 * lengths.length + 7) & ~7;
        ByteBuffer out = ByteBuffer.allocate(bodyAt
                        + IntStream.of(lengths).map(length -> (length + 7) & ~7).sum())
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(0, lengths.length)
                .putInt(8, 0x0BD00BD3)
                .putInt(bodyAt + 8, type)
                .putInt(bodyAt + 12, BODY_VERSION);
        for (int i = 0; i < lengths.length; i++) {
            out.putInt(32 + 4 * i, lengths[i]);
        }
        return out.array();
    }

    /** Starts a PUT of those bytes. Its memory stays until the node stops. */
    public static void put(Endpoint from, Target to, byte[] payload) {
        Buffer buffer = new Buffer(from.memory().allocate(payload.length + 1L), 0, payload.length);
        buffer.memory().copyFrom(MemorySegment.ofArray(payload));
        from.put(to, 0, buffer, false, (errno, length) -> {});
    }
}
