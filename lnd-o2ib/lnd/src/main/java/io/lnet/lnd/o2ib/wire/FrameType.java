package io.lnet.lnd.o2ib.wire;

import org.jspecify.annotations.Nullable;

/** The o2iblnd messages, each with its length before any payload or fragments. */
public enum FrameType {
    CONNREQ(0xC0, 56),
    CONNACK(0xC1, 56),
    NOOP(0xD0, 48),
    IMMEDIATE(0xD1, 120),
    PUT_REQ(0xD2, 128),
    PUT_NAK(0xD3, 60),
    PUT_ACK(0xD4, 72),
    PUT_DONE(0xD5, 60),
    GET_REQ(0xD6, 136),
    GET_DONE(0xD7, 60);

    private static final @Nullable FrameType[] BY_CODE = new FrameType[256];

    static {
        for (FrameType type : values()) {
            BY_CODE[type.code] = type;
        }
    }

    private final int code;
    private final int fixedBytes;

    FrameType(int code, int fixedBytes) {
        this.code = code;
        this.fixedBytes = fixedBytes;
    }

    static @Nullable FrameType ofCode(int code) {
        return BY_CODE[code];
    }

    int code() {
        return code;
    }

    public int fixedBytes() {
        return fixedBytes;
    }

    /** Whether the fixed part ends with an RDMA descriptor's key and count, and its fragments follow. */
    public boolean hasDescriptor() {
        return this == PUT_ACK || this == GET_REQ;
    }
}
