package io.lnet.router.admin;

import io.lnet.internal.admin.Statistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Adds up the loops' statistics. */
record StatisticsSum(List<Statistics> loops) {
    Statistics total(long responsesAwaited, long responseTimeouts) {
        return new Statistics(
                sum(Statistics::messagesInUse),
                sum(Statistics::messagesMax),
                responsesAwaited,
                sum(Statistics::errors),
                volume(Statistics::send),
                volume(Statistics::receive),
                volume(Statistics::route),
                volume(Statistics::drop),
                sum(Statistics::resends),
                sum(Statistics::successfulResends),
                sum(Statistics::failedResends),
                responseTimeouts,
                merged(Statistics::failures),
                merged(Statistics::drops));
    }

    private long sum(ToLongFunction<Statistics> counter) {
        return loops.stream().mapToLong(counter).sum();
    }

    private Statistics.Volume volume(Function<Statistics, Statistics.Volume> part) {
        return new Statistics.Volume(
                sum(loop -> part.apply(loop).count()),
                sum(loop -> part.apply(loop).length()));
    }

    private <K> Map<K, Long> merged(Function<Statistics, Map<K, Long>> part) {
        Map<K, Long> total = new HashMap<>();
        loops.forEach(loop -> part.apply(loop).forEach((key, count) -> total.merge(key, count, Long::sum)));
        return Map.copyOf(total);
    }
}
