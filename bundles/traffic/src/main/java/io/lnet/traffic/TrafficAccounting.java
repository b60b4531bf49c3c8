package io.lnet.traffic;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Platform;
import io.lnet.internal.observe.Grouping;
import io.lnet.internal.observe.LoopObserver;
import io.lnet.internal.observe.Observer;
import io.lnet.internal.observe.TrafficAccounts;
import io.lnet.internal.observe.TrafficReport;
import io.lnet.internal.observe.TrafficReport.Row;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Keeps accounts on each loop of one router, and adds them up for whoever asks. */
@Component(
        service = {Observer.class, TrafficAccounts.class},
        immediate = true)
public final class TrafficAccounting implements Observer, TrafficAccounts {
    private final Platform platform;
    private final OpenRpcs open = new OpenRpcs();
    private final List<LoopAccounts> loops;

    @Activate
    public TrafficAccounting(@Reference Platform platform) {
        this.platform = platform;
        this.loops = platform.loops().stream()
                .map(loop -> new LoopAccounts(loop, open))
                .toList();
    }

    @Override
    public LoopObserver on(EventLoop loop) {
        return loops.get(loop.index());
    }

    @Override
    public CompletableFuture<TrafficReport> report(Grouping by) {
        List<CompletableFuture<TrafficReport>> parts =
                loops.stream().map(loop -> loop.report(by)).toList();
        return CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
                .thenApplyAsync(
                        done -> sum(
                                by, parts.stream().map(CompletableFuture::join).toList()),
                        platform.control());
    }

    /** A key may have missed a loop's whole floor, unless that loop has a row for it that knows better. */
    private static TrafficReport sum(Grouping by, List<TrafficReport> parts) {
        long floors = parts.stream().mapToLong(TrafficReport::maxMissedBytes).sum();
        Map<String, Row> rows = new HashMap<>();
        for (TrafficReport part : parts) {
            Set<String> seen = new HashSet<>();
            for (Row row : part.rows()) {
                long correction =
                        (rows.containsKey(row.key()) ? 0 : floors) - (seen.add(row.key()) ? part.maxMissedBytes() : 0);
                rows.merge(row.key(), row.plus(new Row(row.key(), 0, 0, 0, 0, 0, 0, correction)), Row::plus);
            }
        }
        long unknown = parts.stream().mapToLong(TrafficReport::unknownMessages).sum();
        return new TrafficReport(
                by, rows.values().stream().sorted(Row.MOST_BYTES).toList(), floors, unknown);
    }
}
