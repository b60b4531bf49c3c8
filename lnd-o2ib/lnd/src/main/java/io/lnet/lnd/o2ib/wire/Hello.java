package io.lnet.lnd.o2ib.wire;

import io.lnet.api.message.ProtocolViolation;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/** A CONNREQ or CONNACK, which travels as the connection manager's private data. */
public record Hello(
        FrameType type,
        int version,
        long sourceNid,
        long sourceStamp,
        long destinationNid,
        long destinationStamp,
        Limits limits) {

    /** The connection manager may have padded the data. */
    public static Hello decode(byte[] data) throws ProtocolViolation {
        Frame frame = new Frame().read(MemorySegment.ofArray(data), 0, data.length);
        if (frame.type() != FrameType.CONNREQ && frame.type() != FrameType.CONNACK) {
            throw new ProtocolViolation(frame.type() + " in place of a handshake");
        }
        return new Hello(
                frame.type(),
                frame.version(),
                frame.sourceNid(),
                frame.sourceStamp(),
                frame.destinationNid(),
                frame.destinationStamp(),
                frame.limits());
    }

    public byte[] encode(ByteOrder order, boolean signed) {
        byte[] data = new byte[type.fixedBytes()];
        Frame frame = new Frame()
                .start(MemorySegment.ofArray(data), 0, type, order)
                .version(version)
                .source(sourceNid, sourceStamp)
                .destination(destinationNid, destinationStamp)
                .limits(limits);
        if (signed) {
            frame.sign();
        }
        return data;
    }
}
