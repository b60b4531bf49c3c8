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
 * A suspended part of an LND, as a tree of named values. It takes only plain data and the handles of long-lived bundles,
 * so it can hold nothing of the LND that wrote it. If no successor comes, the router ends every {@link Message} in it that
 * does not wait, releases every hold, closes every socket and listener, abandons every {@link Handle} and frees every
 * {@link Slab}; so it must list all that the part owns, and no slab that it merely uses.
 *
 * <p>A key is written once. A getter throws a {@link HandoverException} if its key is absent or holds another type.
 *
 * <p>Times are those of {@link io.lnet.api.io.EventLoop#nowNs}, which goes on counting.
 */
public final class Handover {
    private static final String VERSION = "version";

    private final Map<String, Object> values = new LinkedHashMap<>();
    private int connections;

    /** What {@link LaneHost#hold} returned. */
    public record Hold(Runnable release) {}

    /** The root of a part's tree, in that version of its LND's format. */
    public static Handover ofVersion(int version) {
        return new Handover().put(VERSION, version);
    }

    /** The version of a root, or a refusal if the reader is too old for it. */
    public int version(int newestReadable) {
        int version = getInt(VERSION);
        if (version > newestReadable) {
            throw new HandoverException("the running LND's state is in handover format " + version
                    + ", and this LND reads only up to " + newestReadable);
        }
        return version;
    }

    /** Counts this node as one connection in the reload's report. */
    public Handover markConnection() {
        connections = 1;
        return this;
    }

    public Handover put(String key, long value) {
        return store(key, value);
    }

    public Handover put(String key, boolean value) {
        return store(key, value);
    }

    public Handover put(String key, String value) {
        return store(key, value);
    }

    /** Stores the constant's name, so that a successor's enum may gain constants or reorder them. */
    public Handover put(String key, Enum<?> value) {
        return store(key, value.name());
    }

    public Handover put(String key, Nid value) {
        return store(key, value);
    }

    public Handover put(String key, byte[] value) {
        return store(key, value.clone());
    }

    public Handover put(String key, long[] value) {
        return store(key, value.clone());
    }

    /** Stores a child, or a live thing of one of the kinds that this class names. Null stores nothing. */
    public Handover putObject(String key, @Nullable Object value) {
        return value == null ? this : store(key, checked(key, value));
    }

    /** Stores a list of what {@link #putObject} takes. */
    public Handover putObjects(String key, Iterable<?> objects) {
        List<Object> list = new ArrayList<>();
        objects.forEach(object -> list.add(checked(key, object)));
        return store(key, list);
    }

    /** In the order written. */
    public List<String> keys() {
        return List.copyOf(values.keySet());
    }

    public boolean has(String key) {
        return values.containsKey(key);
    }

    public long getLong(String key) {
        return getObject(key, Long.class);
    }

    /** For a counter or an optional field, which a predecessor may not have had. */
    public long getLong(String key, long ifAbsent) {
        return has(key) ? getLong(key) : ifAbsent;
    }

    public int getInt(String key) {
        return (int) getLong(key);
    }

    public boolean getFlag(String key) {
        return getObject(key, Boolean.class);
    }

    public String getText(String key) {
        return getObject(key, String.class);
    }

    public <E extends Enum<E>> E getEnum(String key, Class<E> type) {
        try {
            return Enum.valueOf(type, getText(key));
        } catch (IllegalArgumentException e) {
            throw new HandoverException("the handover's '" + key + "' is " + getText(key) + ", which is unknown here");
        }
    }

    public Nid getNid(String key) {
        return getObject(key, Nid.class);
    }

    public byte[] getBytes(String key) {
        return getObject(key, byte[].class).clone();
    }

    public long[] getLongs(String key) {
        return getObject(key, long[].class).clone();
    }

    public <T> T getObject(String key, Class<T> type) {
        return cast(key, values.get(key), type);
    }

    /** Like {@link #getObject}, but null if the key is absent. */
    public <T> @Nullable T findObject(String key, Class<T> type) {
        return has(key) ? getObject(key, type) : null;
    }

    public <T> List<T> getObjects(String key, Class<T> type) {
        List<T> typed = new ArrayList<>();
        for (Object object : getObject(key, List.class)) {
            typed.add(cast(key, object, type));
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

    private Handover store(String key, Object value) {
        if (values.put(key, value) != null) {
            throw new IllegalArgumentException("'" + key + "' is written twice");
        }
        return this;
    }

    private static Object checked(String key, Object value) {
        if (value instanceof Handover
                || value instanceof Message
                || value instanceof Hold
                || value instanceof StreamSocket
                || value instanceof Listener
                || value instanceof Slab
                || value instanceof Handle) {
            return value;
        }
        throw new IllegalArgumentException(
                "'" + key + "' is a " + value.getClass().getName() + ", which cannot be handed over");
    }

    private static <T> T cast(String key, @Nullable Object value, Class<T> type) {
        if (!type.isInstance(value)) {
            throw new HandoverException("the handover has no " + type.getSimpleName() + " named '" + key + "'");
        }
        return type.cast(value);
    }
}
