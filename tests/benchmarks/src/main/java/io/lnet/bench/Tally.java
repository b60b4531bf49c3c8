package io.lnet.bench;

import io.lnet.testkit.traffic.Errors;
import io.lnet.testkit.traffic.Fault;
import java.util.stream.Stream;

/**
 * What end nodes have counted. As a line of text, it is how one reports to the run.
 *
 * @param damaged messages with a wrong byte or length
 */
record Tally(long messages, long bytes, long failed, long doubled, long damaged) {
    static final Tally NONE = new Tally(0, 0, 0, 0, 0);

    static final String PREFIX = "tally ";

    static Tally of(long messages, long bytes, Errors errors) {
        long doubled = errors.counts().getOrDefault(Fault.DOUBLED, 0L);
        long damaged = errors.counts().getOrDefault(Fault.CORRUPT, 0L)
                + errors.counts().getOrDefault(Fault.WRONG_LENGTH, 0L);
        return new Tally(messages, bytes, errors.total() - doubled - damaged, doubled, damaged);
    }

    /** The last whole line of a node's output, in which its log may stand too. */
    static Tally lastIn(String output) {
        int end = output.lastIndexOf('\n');
        int start = output.lastIndexOf(PREFIX, end);
        if (start < 0) {
            return NONE;
        }
        String line = output.substring(start + PREFIX.length(), output.indexOf('\n', start));
        long[] fields =
                Stream.of(line.split(" ", -1)).mapToLong(Long::parseLong).toArray();
        return new Tally(fields[0], fields[1], fields[2], fields[3], fields[4]);
    }

    String line() {
        return PREFIX + messages + " " + bytes + " " + failed + " " + doubled + " " + damaged;
    }

    Tally plus(Tally other) {
        return new Tally(
                messages + other.messages,
                bytes + other.bytes,
                failed + other.failed,
                doubled + other.doubled,
                damaged + other.damaged);
    }

    long mishaps() {
        return failed + doubled + damaged;
    }
}
