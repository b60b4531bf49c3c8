package io.lnet.config.yaml;

import io.lnet.config.model.RouteValues;
import io.lnet.config.text.Keys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The {@code routing} and {@code buffers} blocks. Older files give the buffer counts under {@code routing}. */
final class RoutingBlocks {
    private static final Pattern POOL_STATUS = Pattern.compile("(?i)cpt\\[[0-9]+]");
    private static final Keys ROUTING_KEYS = Keys.of("enable").accepting("tiny", "small", "large", "seq_no");
    private static final Keys BUFFER_KEYS = Keys.of("tiny", "small", "large").accepting("seq_no");

    private final List<Entry> entries = new ArrayList<>();

    public RoutingBlocks(Section top) {
        top.find("routing").ifPresent(this::addRouting);
        top.find("buffers")
                .ifPresent(
                        block -> entries.addAll(Section.of(block, BUFFER_KEYS).entries()));
    }

    Optional<Boolean> enabled() {
        return find("enable").map(entry -> entry.setting().asFlag());
    }

    /** The counts that are given, by pool. */
    Map<String, Integer> buffers() {
        Map<String, Integer> counts = new HashMap<>();
        for (String pool : List.of("tiny", "small", "large")) {
            find(pool).ifPresent(entry -> counts.put(pool, RouteValues.bufferCount(entry.setting())));
        }
        return counts;
    }

    private void addRouting(Entry block) {
        if (block.isScalar() && !block.isEmpty()) {
            throw block.refuse("expected 'enable: 1' or 'enable: 0' on the next line, indented");
        }
        List<Entry> settings = block.children().stream()
                .filter(entry -> !POOL_STATUS.matcher(entry.key()).matches())
                .toList();
        entries.addAll(new Section(block, settings).restrictTo(ROUTING_KEYS).entries());
    }

    private Optional<Entry> find(String key) {
        List<Entry> found = entries.stream()
                .filter(entry -> entry.key().equalsIgnoreCase(key))
                .toList();
        return found.isEmpty() ? Optional.empty() : new Section(found.getFirst(), found).find(key);
    }
}
