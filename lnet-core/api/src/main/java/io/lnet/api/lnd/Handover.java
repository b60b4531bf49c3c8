package io.lnet.api.lnd;

import io.lnet.api.Nid;
import io.lnet.api.io.Listener;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.Message;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A suspended part of an LND, as a tree of named values. An LND writes and reads it through a {@link HandoverFormat}. It
 * takes only plain data and the handles of long-lived bundles, so it can hold nothing of the LND that wrote it.
 *
 * <p>If no successor comes, the router ends every {@link Message} in it that does not wait, releases every hold, closes
 * every socket and listener, abandons every {@link Handle} and frees every {@link Slab}. So it must list all that the part
 * owns, and no slab that it merely uses.
 */
public final class Handover {
    private final Map<String, Object> values = new LinkedHashMap<>();
    private int connections;

    /** What {@link LaneHost#hold} returned. */
    public record Hold(Runnable release) {}

    public void markConnection() {
        connections = 1;
    }

    /**
     * Stores a long, a boolean, a string, a NID, an array of bytes or longs, a child, a live thing of one of the kinds that
     * this class names, or a list of those. A key is written once.
     */
    public Handover put(String key, Object value) {
        if (value instanceof List<?> list) {
            list.forEach(element -> check(key, element));
        } else {
            check(key, value);
        }
        if (values.put(key, value) != null) {
            throw new IllegalArgumentException("'" + key + "' is written twice");
        }
        return this;
    }

    /** In the order written. */
    public List<String> keys() {
        return List.copyOf(values.keySet());
    }

    public boolean has(String key) {
        return values.containsKey(key);
    }

    /** It throws a {@link HandoverException} if the key is absent or holds another type. */
    public <T> T get(String key, Class<T> type) {
        return cast(key, values.get(key), type);
    }

    public <T> List<T> getList(String key, Class<T> type) {
        List<T> typed = new ArrayList<>();
        for (Object element : get(key, List.class)) {
            typed.add(cast(key, element, type));
        }
        return typed;
    }
    /** The nodes in this tree that are marked as connections. */
    public int connectionCount() {
        int[] count = {connections};
        visit(value -> count[0] += value instanceof Handover child ? child.connections : 0);
        return count[0];
    }

    /** Visits every value below this node, children included, as often as it occurs. */
    public void visit(Consumer<Object> visitor) {
        values.values().forEach(value -> visit(value, visitor));
    }

    private static void visit(Object value, Consumer<Object> visitor) {
        if (value instanceof List<?> list) {
            list.forEach(element -> visit(element, visitor));
            return;
        }
        visitor.accept(value);
        if (value instanceof Handover child) {
            child.visit(visitor);
        }
    }

    static <T> T cast(String key, @Nullable Object value, Class<T> type) {
        if (!type.isInstance(value)) {
            throw new HandoverException(
                    "the handover has no " + (value == null ? "value" : type.getSimpleName()) + " named '" + key + "'");
        }
        return type.cast(value);
    }

    private static void check(String key, Object value) {
        boolean isData = value instanceof Long
                || value instanceof Boolean
                || value instanceof String
                || value instanceof Nid
                || value instanceof byte[]
                || value instanceof long[]
                || value instanceof Handover;
        if (!(isData
                || value instanceof Message
                || value instanceof Hold
                || value instanceof StreamSocket
                || value instanceof Listener
                || value instanceof Slab
                || value instanceof Handle)) {
            throw new IllegalArgumentException(
                    "'" + key + "' is a " + value.getClass().getName() + ", which cannot be handed over");
        }
    }
}
