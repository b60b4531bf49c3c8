package io.lnet.api;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A network such as {@code o2ib3}: the type in the high 16 bits and the number in the low 16. */
public record NetId(int value) {
    static final int MAX_NUMBER = 0xFFFF;

    public static NetId of(NetType type, int number) {
        if (number < 0 || number > MAX_NUMBER) {
            throw new IllegalArgumentException("net number " + number + " is outside 0-" + MAX_NUMBER);
        }
        return new NetId(type.code() << 16 | number);
    }

    /** Reads {@code name[number]}, or throws an {@link IllegalArgumentException} that names the fault. */
    public static NetId parse(String text) {
        String lower = text.strip().toLowerCase(Locale.ROOT);
        for (NetType type : NetType.values()) {
            String name = type.toString();
            if (!lower.startsWith(name)) {
                continue;
            }
            String number = lower.substring(name.length());
            if (number.isEmpty()) {
                return of(type, 0);
            }
            if (type != NetType.LO && number.matches("[0-9]{1,9}")) {
                return of(type, Integer.parseInt(number));
            }
        }
        throw new IllegalArgumentException("'" + text + "' is not a net: expected one of "
                + Arrays.toString(NetType.values()) + " and an optional number");
    }

    /** The type, or null for a code that this release does not know. */
    public @Nullable NetType type() {
        return NetType.ofCode(typeCodeOf(value));
    }

    /** For the data path, which has no such record at hand. */
    public static int typeCodeOf(int value) {
        return value >>> 16;
    }

    /** Whether its type is known, and {@linkplain NetType#carriesLargeNids carries large NIDs}. */
    public boolean carriesLargeNids() {
        NetType type = type();
        return type != null && type.carriesLargeNids();
    }

    public int number() {
        return value & MAX_NUMBER;
    }

    @Override
    public String toString() {
        NetType type = type();
        if (type == null) {
            return "<" + (value >>> 16) + ":" + number() + ">";
        }
        return number() == 0 ? type.toString() : type.toString() + number();
    }
}
