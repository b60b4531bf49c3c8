package io.lnet.lnetctl.report;

import io.lnet.internal.observe.TrafficReport;
import io.lnet.internal.observe.TrafficReport.Row;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;

/** How rows of traffic are sorted. The greatest comes first. */
public enum TrafficOrder {
    BYTES(Row::bytes),
    COUNT(Row::count),
    ROUTER(Row::routerMicros),
    SERVER(Row::serverMicros);

    @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
    private final ToLongFunction<Row> value;

    TrafficOrder(ToLongFunction<Row> value) {
        this.value = value;
    }

    public List<Row> first(int most, TrafficReport report) {
        return report.rows().stream()
                .sorted(Comparator.comparingLong(value).reversed())
                .limit(most)
                .toList();
    }
}
