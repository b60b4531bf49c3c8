package io.lnet.api;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The kinds of LNet network. A router needs an LND only for its own nets, but routes to any of them. */
public enum NetType {
    TCP(2, true),
    O2IB(5, true),
    LO(9, false),
    GNI(13, false),
    GIP(14, true),
    PTLF(15, false),
    KFI(16, false),
    EFA(18, true),
    BXI3F(19, false);

    private final int code;
    private final boolean ipAddressed;

    NetType(int code, boolean ipAddressed) {
        this.code = code;
        this.ipAddressed = ipAddressed;
    }

    static @Nullable NetType ofCode(int code) {
        for (NetType type : values()) {
            if (type.code == code) {
                return type;
            }
        }
        return null;
    }

    int code() {
        return code;
    }

    /** Whether addresses are written as IP addresses rather than as one number. */
    boolean isIpAddressed() {
        return ipAddressed;
    }

    /** Whether its wire protocol has a form with room for {@linkplain NidView large NIDs}. */
    public boolean carriesLargeNids() {
        return this == TCP || this == EFA;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
