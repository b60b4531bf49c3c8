package io.lnet.events;

import io.lnet.api.io.Platform;
import io.lnet.internal.observe.EventHistory;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The latest events of each kind. Only the control loop may call. */
final class History {
    private static final int KEPT_OF_A_KIND = 1000;
    private static final int MAX_TEXT_LENGTH = 1000;

    private final Platform platform;
    private final Map<EventHistory.Kind, ArrayDeque<Numbered>> byKind = new EnumMap<>(EventHistory.Kind.class);
    private long count;

    /** The time of day may be set back, so it cannot give the order. */
    private record Numbered(long number, EventHistory.Event event) {}

    History(Platform platform) {
        this.platform = platform;
    }

    void add(EventHistory.Kind kind, @Nullable String user, String text) {
        ArrayDeque<Numbered> kept = byKind.computeIfAbsent(kind, first -> new ArrayDeque<>());
        if (kept.size() == KEPT_OF_A_KIND) {
            kept.removeFirst();
        }
        String bounded = text.length() > MAX_TEXT_LENGTH ? text.substring(0, MAX_TEXT_LENGTH) + "..." : text;
        kept.addLast(new Numbered(
                count++, new EventHistory.Event(Instant.EPOCH.plusNanos(platform.wallClockNs()), kind, user, bounded)));
    }

    List<EventHistory.Event> all() {
        return byKind.values().stream()
                .flatMap(ArrayDeque::stream)
                .sorted(Comparator.comparingLong(Numbered::number))
                .map(Numbered::event)
                .toList();
    }
}
