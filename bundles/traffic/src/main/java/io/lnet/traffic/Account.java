package io.lnet.traffic;

import io.lnet.api.MutableNid;
import io.lnet.internal.observe.Grouping;
import io.lnet.internal.observe.RpcHead;
import io.lnet.internal.observe.TrafficReport.Row;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** One key's sums on one loop. It is reused when its key is given up. */
final class Account {
    /** What a message or a request weighs beside its bytes, so that a storm of small ones is heavy too. */
    private static final int WEIGHT_OF_ONE = 4096;

    /** Which of these name it depends on its grouping. */
    final MutableNid nid = new MutableNid();

    final MutableNid otherNid = new MutableNid();
    final long[] job = new long[RpcHead.JOB_WORDS];
    long key;

    private long count;
    private long bytesIn;
    private long bytesOut;
    private long routerNs;
    private long replies;
    private long serverNs;
    private long missedWeight;

    void open(long newKey, long mayHaveMissed) {
        key = newKey;
        count = 0;
        bytesIn = 0;
        bytesOut = 0;
        routerNs = 0;
        replies = 0;
        serverNs = 0;
        missedWeight = mayHaveMissed;
    }

    boolean isNew() {
        return count == 0 && replies == 0;
    }

    void add(long in, long out, long inRouterNs) {
        count++;
        bytesIn += in;
        bytesOut += out;
        routerNs += inRouterNs;
    }

    void addReply(long atServerNs) {
        replies++;
        serverNs += atServerNs;
    }

    /** The most that its key can have weighed. */
    long weight() {
        return missedWeight + bytesIn + bytesOut + (count + replies) * WEIGHT_OF_ONE;
    }

    Row row(Grouping by) {
        return new Row(name(by), count, bytesIn, bytesOut, routerNs, replies, serverNs, missedWeight);
    }

    private String name(Grouping by) {
        return switch (by) {
            case PEER -> nid.toString();
            case FLOW -> nid + " > " + otherNid;
            case JOB -> jobId();
            case USER -> key == RpcHead.NO_USER ? "" : Long.toString(key);
            case OP -> Operations.nameOf((int) key);
        };
    }

    private String jobId() {
        ByteBuffer bytes = ByteBuffer.allocate(job.length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asLongBuffer().put(job);
        return StandardCharsets.UTF_8.decode(bytes).toString().replace("\0", "");
    }
}
