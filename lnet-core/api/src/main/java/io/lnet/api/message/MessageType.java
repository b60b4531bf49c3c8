package io.lnet.api.message;

import org.jspecify.annotations.Nullable;

/** The four LNet messages. */
public enum MessageType {
    ACK(0),
    PUT(1),
    GET(2),
    REPLY(3);

    private final int code;

    MessageType(int code) {
        this.code = code;
    }

    /** The type with that wire code, or null if no message may have it. */
    static @Nullable MessageType ofCode(int code) {
        return switch (code) {
            case 0 -> ACK;
            case 1 -> PUT;
            case 2 -> GET;
            case 3 -> REPLY;
            default -> null;
        };
    }

    public int code() {
        return code;
    }

    public boolean carriesPayload() {
        return this == PUT || this == REPLY;
    }
}
