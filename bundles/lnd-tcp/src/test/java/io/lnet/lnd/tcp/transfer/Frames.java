package io.lnet.lnd.tcp.transfer;

import io.lnet.api.message.Message;
import java.lang.foreign.MemorySegment;

/** Lays out a frame as a sender does. */
public final class Frames {
    private Frames() {}

    public static byte[] headersOf(Message message, int checksum, long cookie0, long cookie1) {
        Transmit frame = new Transmit();
        frame.message = message;
        frame.checksum = checksum;
        frame.cookie0 = cookie0;
        frame.cookie1 = cookie1;
        byte[] out = new byte[frame.headerBytes()];
        frame.writeHeaders(MemorySegment.ofArray(out), 0);
        return out;
    }
}
