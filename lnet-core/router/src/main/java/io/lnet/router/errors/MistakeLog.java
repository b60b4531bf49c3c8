package io.lnet.router.errors;

import io.lnet.api.io.EventLoop;
import io.lnet.internal.admin.Mistakes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;

/** The mistakes of other nodes that one loop has seen. Only that loop may call. */
public final class MistakeLog {
    private static final int MAX_CULPRITS = 128;

    private final EventLoop loop;
    private final Map<Mistakes.Kind, Long> totals = new EnumMap<>(Mistakes.Kind.class);
    private final SequencedMap<Culprit, Latest> latest = new LinkedHashMap<>();

    private record Culprit(Mistakes.Kind kind, String name) {}

    private record Latest(String named, long count, long atNs) {}

    public MistakeLog(EventLoop loop) {
        this.loop = loop;
    }

    public void note(Mistakes.Kind kind, String culprit, String named) {
        totals.merge(kind, 1L, Long::sum);
        Culprit key = new Culprit(kind, culprit);
        Latest before = latest.get(key);
        latest.putLast(key, new Latest(named, before == null ? 1 : before.count + 1, loop.nowNs()));
        if (latest.size() > MAX_CULPRITS) {
            latest.pollFirstEntry();
        }
    }

    public Mistakes snapshot() {
        List<Mistakes.Mistake> recent = new ArrayList<>();
        latest.forEach((culprit, last) -> recent.add(new Mistakes.Mistake(
                culprit.kind, culprit.name, last.named, last.count, Duration.ofNanos(loop.nowNs() - last.atNs))));
        return new Mistakes(Map.copyOf(totals), recent);
    }
}
