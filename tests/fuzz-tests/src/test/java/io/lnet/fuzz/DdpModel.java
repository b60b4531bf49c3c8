package io.lnet.fuzz;

import io.lnet.testkit.support.Bytes;
import io.lnet.testkit.verbs.IwarpFrames;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.zip.CRC32C;

/** What a stream of FPDUs must do to one open key and a few receives, worked out with the whole stream at hand. */
final class DdpModel {
    static final int KEY_AT = 256;
    static final int KEY_BYTES = 600;
    static final int RECEIVES = 3;
    static final int RECEIVE_BYTES = 100;

    final List<byte[]> messages = new ArrayList<>();
    final byte[] sink = new byte[KEY_BYTES];
    final BitSet written = new BitSet();

    /** The bytes of the sink at which a segment aimed that was cut short or had a bad CRC. */
    final BitSet unsettled = new BitSet();

    /** Whether every byte of the stream belongs to a whole, valid FPDU. */
    final boolean sound;

    private final int key;
    private final boolean crc;
    private boolean keyValid = true;
    private byte[] message = {};

    DdpModel(byte[] stream, int key, boolean crc) {
        this.key = key;
        this.crc = crc;
        byte[] rest = stream;
        while (rest.length > 0 && take(rest)) {
            rest = Script.from(rest, IwarpFrames.fpduBytes(ByteBuffer.wrap(rest).getChar(0)));
        }
        sound = rest.length == 0;
    }

    private boolean take(byte[] bytes) {
        ByteBuffer fpdu = ByteBuffer.wrap(Arrays.copyOf(bytes, Math.max(bytes.length, 20)));
        int segmentBytes = fpdu.getChar(0);
        int control = fpdu.getChar(2);
        boolean tagged = (control & 0x8000) != 0;
        int start = tagged ? 16 : 20;
        if ((control & 0x03c0) != 0x0140 || 2 + segmentBytes < start) {
            return false;
        }
        byte[] payload = Arrays.copyOfRange(fpdu.array(), start, 2 + segmentBytes);
        boolean intact = isIntact(bytes, IwarpFrames.fpduBytes(segmentBytes));
        return tagged ? write(fpdu, control, payload, intact) : intact && send(fpdu, control, payload);
    }

    private boolean isIntact(byte[] bytes, int length) {
        if (bytes.length < length) {
            return false;
        }
        return !crc || ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(length - 4) == sum(bytes, length);
    }

    /** The CRC of an FPDU of that length. */
    static int sum(byte[] bytes, int length) {
        CRC32C sum = new CRC32C();
        sum.update(bytes, 0, length - 4);
        return (int) sum.getValue();
    }

    private boolean write(ByteBuffer fpdu, int control, byte[] payload, boolean intact) {
        if ((control & 0xf) != 0 || payload.length == 0) {
            return (control & 0xf) == 0 && intact;
        }
        long at = fpdu.getLong(8) - KEY_AT;
        if (!keyValid || fpdu.getInt(4) != key || at < 0 || at > KEY_BYTES - payload.length) {
            return false;
        }
        (intact ? written : unsettled).set((int) at, (int) at + payload.length);
        System.arraycopy(payload, 0, sink, (int) at, payload.length);
        return intact;
    }

    private boolean send(ByteBuffer fpdu, int control, byte[] payload) {
        int opcode = control & 0xf;
        if (opcode < 3
                || opcode > 6
                || fpdu.getInt(8) != 0
                || fpdu.getInt(12) != messages.size() + 1
                || fpdu.getInt(16) != message.length
                || messages.size() == RECEIVES
                || message.length + payload.length > RECEIVE_BYTES) {
            return false;
        }
        message = Bytes.join(message, payload);
        if ((control & 0x4000) != 0) {
            if (opcode == 4 || opcode == 6) {
                if (!keyValid || fpdu.getInt(4) != key) {
                    return false;
                }
                keyValid = false;
            }
            messages.add(message);
            message = new byte[0];
        }
        return true;
    }
}
