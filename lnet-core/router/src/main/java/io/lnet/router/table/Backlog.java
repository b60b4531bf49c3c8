package io.lnet.router.table;

/** What is under way between this node and one peer NI. The peer's loop keeps it. */
public interface Backlog {
    /** Whether it has messages to take, and for its whole patience has taken nothing by any NI. Any loop may call. */
    boolean hasStoppedTaking();

    /** What is known of the path to it from that NI. Any loop may call. */
    PathQuality pathFrom(Ni ni);
}
