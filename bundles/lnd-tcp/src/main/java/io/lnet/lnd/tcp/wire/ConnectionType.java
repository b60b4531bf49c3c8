package io.lnet.lnd.tcp.wire;

import io.lnet.api.message.ProtocolViolation;

/** What one end uses a connection for. It limits what that end sends; a receiver takes any frame on any connection. */
public enum ConnectionType {
    /** In a HELLO, a refusal. */
    NONE(-1),
    ANY(0),
    CONTROL(1),
    BULK_IN(2),
    BULK_OUT(3);

    /** How well a connection suits a frame, from worst to best. */
    public enum Fit {
        NEVER,
        FALLBACK,
        PREFERRED
    }

    private final int code;

    ConnectionType(int code) {
        this.code = code;
    }

    static ConnectionType ofCode(int code) throws ProtocolViolation {
        for (ConnectionType type : values()) {
            if (type.code == code) {
                return type;
            }
        }
        throw new ProtocolViolation("unknown connection type " + code);
    }

    int code() {
        return code;
    }

    /** The other end's view. */
    public ConnectionType inverse() {
        return switch (this) {
            case BULK_IN -> BULK_OUT;
            case BULK_OUT -> BULK_IN;
            case NONE, ANY, CONTROL -> this;
        };
    }

    public Fit fitForMessage(int version, boolean bulk) {
        return switch (this) {
            case NONE -> Fit.NEVER;
            case ANY -> version == Hello.V2 ? Fit.PREFERRED : Fit.NEVER;
            case CONTROL -> bulk ? Fit.FALLBACK : Fit.PREFERRED;
            case BULK_IN -> version == Hello.V2 ? Fit.FALLBACK : Fit.NEVER;
            case BULK_OUT -> bulk ? Fit.PREFERRED : Fit.FALLBACK;
        };
    }
}
