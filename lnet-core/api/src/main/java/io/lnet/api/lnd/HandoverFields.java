package io.lnet.api.lnd;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One node of a {@link Handover} while it is written or read. A method that takes a field's value returns the value that
 * the field is to have: the same when writing, and the predecessor's when reading. A field that is missing or of another
 * type draws a {@link HandoverException}, and keys that nobody declares are ignored.
 */
public final class HandoverFields {
    /** Null for fields that are newer than the handover. */
    private final @Nullable Handover node;

    private final boolean reading;
    private final int version;
    private final long nowNs;

    HandoverFields(@Nullable Handover node, boolean reading, int version, long nowNs) {
        this.node = node;
        this.reading = reading;
        this.version = version;
        this.nowNs = nowNs;
    }

    /** For what follows from the fields that were read, such as an index of them. */
    public boolean isReading() {
        return reading;
    }

    /**
     * For a field that this version of the format added; the others date from version 1. If the predecessor is older, the
     * field keeps its initial value, which is thus its default.
     */
    public HandoverFields since(int firstVersion) {
        if (!reading && firstVersion > version) {
            throw new IllegalArgumentException("the format has only reached version " + version);
        }
        return firstVersion <= version ? this : new HandoverFields(null, true, version, nowNs);
    }

    public long value(String key, long value) {
        return value(key, Long.class, value);
    }

    public int value(String key, int value) {
        return value(key, Integer.class, value);
    }

    public boolean value(String key, boolean value) {
        return value(key, Boolean.class, value);
    }

    /** It is stored by name, so that a successor's enum may gain constants or reorder them. */
    public <E extends Enum<E>> E value(String key, E value) {
        return value(key, value.getDeclaringClass(), value);
    }

    /** Takes what {@link Handover#put} does, and ints, arrays of them and enums. Arrays are copied. */
    public <T> T value(String key, Class<T> type, T value) {
        if (node != null && reading) {
            return decode(key, node.get(key, Object.class), type);
        }
        if (node != null) {
            node.put(key, encode(value));
        }
        return value;
    }

    public <T> @Nullable T optional(String key, Class<T> type, @Nullable T value) {
        if (node != null && reading) {
            return node.has(key) ? decode(key, node.get(key, Object.class), type) : null;
        }
        return value == null ? null : value(key, type, value);
    }

    /** A time that moves by the gap between two LNDs, so that the gap is not held against a peer. */
    public long pausedTime(String key, long timeNs) {
        return nowNs + value(key, timeNs - nowNs);
    }

    /** Values or live things. A reader adds them to the collection. */
    public <T> void each(String key, Class<T> type, Collection<T> things) {
        if (node != null && reading) {
            node.getList(key, Object.class).forEach(thing -> things.add(decode(key, thing, type)));
        } else if (node != null) {
            List<Object> written = new ArrayList<>();
            things.forEach(thing -> written.add(encode(thing)));
            node.put(key, written);
        }
    }

    /** Declares a final field. A reader has already taken it with {@link #get}. */
    public <T> void fixed(HandoverKey<T> key, T value) {
        if (!reading) {
            value(key.name(), key.type(), value);
        }
    }

    /** Reads a final field, to make its object with. */
    public <T> T get(HandoverKey<T> key) {
        return decode(key.name(), Objects.requireNonNull(node).get(key.name(), Object.class), key.type());
    }

    /** A child that both ends already have. */
    public void part(String key, HandedOver part) {
        part.declare(child(node == null ? null : value(key, Handover.class, new Handover())));
    }

    /** Children that come and go. For each one that is read, the function makes it and puts it in its place. */
    public <T extends HandedOver> void parts(String key, Iterable<T> parts, Function<HandoverFields, T> restore) {
        if (node != null && reading) {
            for (Handover saved : node.getList(key, Handover.class)) {
                HandoverFields fields = child(saved);
                restore.apply(fields).declare(fields);
            }
        } else if (node != null) {
            List<Handover> written = new ArrayList<>();
            for (T part : parts) {
                written.add(new Handover());
                part.declare(child(written.getLast()));
            }
            node.put(key, written);
        }
    }

    /** Counts this node as one connection in the reload's report. */
    public void markConnection() {
        if (node != null && !reading) {
            node.markConnection();
        }
    }

    private HandoverFields child(@Nullable Handover child) {
        return new HandoverFields(child, reading, version, nowNs);
    }

    private static Object encode(Object value) {
        if (value instanceof Integer number) {
            return number.longValue();
        } else if (value instanceof Enum<?> constant) {
            return constant.name();
        } else if (value instanceof int[] numbers) {
            long[] wide = new long[numbers.length];
            for (int i = 0; i < wide.length; i++) {
                wide[i] = numbers[i];
            }
            return wide;
        }
        return copyIfArray(value);
    }

    private static <T> T decode(String key, Object stored, Class<T> type) {
        if (type == Integer.class) {
            return type.cast(Handover.cast(key, stored, Long.class).intValue());
        } else if (type.isEnum()) {
            return constantOf(type, key, Handover.cast(key, stored, String.class));
        } else if (type == int[].class) {
            long[] wide = Handover.cast(key, stored, long[].class);
            int[] numbers = new int[wide.length];
            for (int i = 0; i < wide.length; i++) {
                numbers[i] = (int) wide[i];
            }
            return type.cast(numbers);
        }
        return type.cast(copyIfArray(Handover.cast(key, stored, type)));
    }

    private static <T> T constantOf(Class<T> type, String key, String name) {
        for (T constant : type.getEnumConstants()) {
            if (((Enum<?>) constant).name().equals(name)) {
                return constant;
            }
        }
        throw new HandoverException("the handover's '" + key + "' is " + name + ", which is unknown here");
    }

    private static Object copyIfArray(Object value) {
        if (value instanceof long[] numbers) {
            return numbers.clone();
        }
        return value instanceof byte[] bytes ? bytes.clone() : value;
    }
}
