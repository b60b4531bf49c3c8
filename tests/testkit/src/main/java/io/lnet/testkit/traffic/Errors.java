package io.lnet.testkit.traffic;

import java.util.List;
import java.util.Map;

/**
 * What went wrong at one end.
 *
 * @param counts a fault that never occurred is absent
 * @param first descriptions of the first few
 */
public record Errors(Map<Fault, Long> counts, List<String> first) {
    public long total() {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }
}
