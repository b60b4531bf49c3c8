package io.lnet.internal.observe;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The heaviest keys of one grouping, the most bytes first.
 *
 * @param maxMissedBytes the most that a key without a row can have had; 0 while every key has one
 * @param unknownMessages PUTs to the portals of requests and replies that could not be read as either
 */
public record TrafficReport(Grouping by, List<Row> rows, long maxMissedBytes, long unknownMessages) {
    /**
     * One key's sums.
     *
     * @param key any text, since a job id is a user's
     * @param count messages, or requests
     * @param bytesIn what a peer has sent, what a flow has carried, or what requests asked to write
     * @param bytesOut what a peer was sent, or what requests asked to read
     * @param routerNs the time that all of them spent in the router
     * @param replies how many requests were seen to be answered
     * @param serverNs the time from those requests leaving until their replies came
     * @param maxMissedBytes the most that it can have had while it had no row
     */
    public record Row(
            String key,
            long count,
            long bytesIn,
            long bytesOut,
            long routerNs,
            long replies,
            long serverNs,
            long maxMissedBytes) {
        public static final Comparator<Row> MOST_BYTES = Comparator.comparingLong(Row::bytes)
                .thenComparingLong(Row::count)
                .reversed()
                .thenComparing(Row::key);

        public long bytes() {
            return bytesIn + bytesOut;
        }

        /** The mean, or 0. */
        public long routerMicros() {
            return count == 0 ? 0 : routerNs / count / 1000;
        }

        /** The mean, or 0. */
        public long serverMicros() {
            return replies == 0 ? 0 : serverNs / replies / 1000;
        }

        public Row plus(Row other) {
            return plus(other, 1);
        }

        private Row plus(Row other, int sign) {
            return new Row(
                    key,
                    count + sign * other.count,
                    bytesIn + sign * other.bytesIn,
                    bytesOut + sign * other.bytesOut,
                    routerNs + sign * other.routerNs,
                    replies + sign * other.replies,
                    serverNs + sign * other.serverNs,
                    maxMissedBytes + sign * other.maxMissedBytes);
        }

        /** If a sum has fallen, the row was given up in between and has begun anew. */
        private Row since(@Nullable Row earlier) {
            Row grown = earlier == null ? this : plus(earlier, -1);
            return LongStream.of(
                                    grown.count,
                                    grown.bytesIn,
                                    grown.bytesOut,
                                    grown.routerNs,
                                    grown.replies,
                                    grown.serverNs,
                                    grown.maxMissedBytes)
                            .anyMatch(sum -> sum < 0)
                    ? this
                    : grown;
        }
    }

    /** What has been added since an earlier report, without the keys that were idle. */
    public TrafficReport since(TrafficReport earlier) {
        Map<String, Row> before = earlier.rows.stream().collect(Collectors.toMap(Row::key, row -> row));
        List<Row> added = rows.stream()
                .map(row -> row.since(before.get(row.key)))
                .filter(row -> row.count > 0 || row.replies > 0)
                .sorted(Row.MOST_BYTES)
                .toList();
        return new TrafficReport(by, added, maxMissedBytes, Math.max(0, unknownMessages - earlier.unknownMessages));
    }
}
