package io.lnet.network.handover;

import io.lnet.api.io.Listener;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.Handover;
import io.lnet.api.message.Message;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the handovers of a test have held. */
final class Shapes {
    /** Such as {@code lane.peers.nid number}. */
    final Set<String> keys = new TreeSet<>();

    /** The names and flags, such as {@code lane.connections.state=CLOSING}. */
    final Set<String> values = new TreeSet<>();

    /** Those of o2ib. */
    final List<Handover> connections = new ArrayList<>();

    void note(String path, Object value) {
        if (value instanceof List<?> list) {
            keys.add(path + " List");
            list.forEach(element -> note(path, element));
        } else if (value instanceof Handover node && !path.endsWith(".counters")) {
            if (path.equals("lane.connections")) {
                connections.add(node);
            }
            node.keys().forEach(key -> note(path + "." + key, node.get(key, Object.class)));
        } else {
            keys.add(path + " " + (path.endsWith(".version") ? value : typeOf(value)));
            if (value instanceof String || value instanceof Boolean) {
                values.add(path + "=" + value);
            }
        }
    }

    boolean sawKey(String path) {
        return keys.stream().anyMatch(key -> key.startsWith(path + " "));
    }

    private static String typeOf(Object value) {
        return switch (value) {
            case Message _ -> "Message";
            case StreamSocket _ -> "StreamSocket";
            case Listener _ -> "Listener";
            default -> value.getClass().getSimpleName();
        };
    }

    /** The tree as values that can be compared. */
    static Object plain(Object value) {
        return switch (value) {
            case Handover node -> {
                Map<String, Object> map = new TreeMap<>();
                node.keys().forEach(key -> map.put(key, plain(node.get(key, Object.class))));
                yield map;
            }
            case List<?> list -> list.stream().map(Shapes::plain).toList();
            case byte[] bytes -> Arrays.toString(bytes);
            case long[] numbers -> Arrays.toString(numbers);
            default -> value;
        };
    }
}
