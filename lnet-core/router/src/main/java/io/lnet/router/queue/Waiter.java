package io.lnet.router.queue;

/** A message as a {@link WaitingLine} sees it. The answers must not change while it waits. */
public abstract class Waiter extends RankedHeap.Entry {
    /** Which part of a line it joins, the most urgent first. */
    public enum Precedence {
        LOCK,
        SMALL,
        BULK
    }

    /** It is handed what it waited for. */
    public abstract void granted();

    public abstract Precedence precedence();

    /** The same for all messages from one source, so that it gains nothing by spreading them over many destinations. */
    public abstract long flow();

    /** Its size on the wire. */
    public abstract int wireBytes();
}
