package io.lnet.iwarp;

import io.lnet.verbs.AsyncEvent;
import java.nio.ByteBuffer;

/** Why a stream is terminated: the layer, the error type and the error code, as they lie in a Terminate's first 16 bits. */
enum TerminateCode {
    LOCAL_FAILURE(0x0000, "a local failure"),
    CANNOT_INVALIDATE(0x0109, "a SEND invalidates a key that is not open"),
    RDMAP_VERSION(0x0205, "wrong RDMAP version"),
    UNEXPECTED_OPCODE(0x0206, "unexpected RDMAP opcode"),
    SHORT_SEGMENT(0x1000, "a malformed DDP segment"),
    INVALID_STAG(0x1100, "a WRITE names a key that is not open"),
    OUT_OF_BOUNDS(0x1101, "a WRITE lies outside its key's buffer"),
    OFFSET_WRAP(0x1103, "a WRITE's offset wraps around"),
    TAGGED_VERSION(0x1104, "wrong DDP version in a tagged segment"),
    INVALID_QUEUE(0x1201, "wrong DDP queue number"),
    NO_BUFFER(0x1202, "no buffer for a SEND or a READ request"),
    INVALID_MSN(0x1203, "a message number out of sequence"),
    INVALID_OFFSET(0x1204, "a message offset out of sequence"),
    TOO_LONG(0x1205, "a SEND is longer than its receive buffer"),
    UNTAGGED_VERSION(0x1206, "wrong DDP version in an untagged segment"),
    BAD_CRC(0x2002, "wrong CRC"),
    INSUFFICIENT_IRD(0x2006, "RDMA READs are needed but not offered"),
    NO_MATCHING_RTR(0x2007, "no ready-to-receive message suits both ends");

    private static final int SEGMENT_LENGTH_INCLUDED = 0x8000;
    private static final int DDP_HEADER_INCLUDED = 0x4000;

    private final int wire;
    private final String text;

    TerminateCode(int wire, String text) {
        this.wire = wire;
        this.text = text;
    }

    static String describe(int wire) {
        String numbers = "layer " + (wire >>> 12) + ", type " + ((wire >>> 8) & 0xf) + ", code " + (wire & 0xff);
        for (TerminateCode code : values()) {
            if (code.wire == wire) {
                return code.text + " (" + numbers + ")";
            }
        }
        return numbers;
    }

    String describe() {
        return describe(wire);
    }

    /** The Terminate's payload. It quotes the length and the header of the segment at fault, if there is one. */
    byte[] payload(byte[] faultyHeader) {
        return ByteBuffer.allocate(Integer.BYTES + faultyHeader.length)
                .putShort((short) wire)
                .putShort((short) (faultyHeader.length == 0 ? 0 : SEGMENT_LENGTH_INCLUDED | DDP_HEADER_INCLUDED))
                .put(faultyHeader)
                .array();
    }

    AsyncEvent event() {
        return switch (this) {
            case INVALID_STAG, OUT_OF_BOUNDS, OFFSET_WRAP, CANNOT_INVALIDATE -> AsyncEvent.QP_ACCESS_ERR;
            default -> AsyncEvent.QP_FATAL;
        };
    }
}
