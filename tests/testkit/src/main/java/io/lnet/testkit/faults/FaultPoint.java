package io.lnet.testkit.faults;

import io.lnet.api.Errno;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Supplier;

/** The faults planned for one kind of post, completion, event or call. Any thread may call. */
public final class FaultPoint {
    private final Queue<Fault> planned = new ArrayDeque<>();
    private Supplier<Fault> otherwise = () -> Fault.NONE;
    private int errno = Errno.EIO;
    private long seen;

    FaultPoint() {}

    /** Plans one fault for each of the next occurrences. */
    public synchronized FaultPoint next(Fault... faults) {
        planned.addAll(List.of(faults));
        return this;
    }

    /** Sets what happens once the plan is used up. */
    public FaultPoint always(Fault fault) {
        return always(() -> fault);
    }

    /** Like {@link #always(Fault)}, asking each time, say of a seeded generator. */
    public synchronized FaultPoint always(Supplier<Fault> source) {
        otherwise = source;
        return this;
    }

    /** Sets the error number of a refusal, in place of EIO. */
    public synchronized FaultPoint errno(int number) {
        errno = number;
        return this;
    }

    /** How many have occurred, with a fault or without. */
    public synchronized long seen() {
        return seen;
    }

    synchronized int errorNumber() {
        return errno;
    }

    synchronized Fault take() {
        seen++;
        return planned.isEmpty() ? otherwise.get() : planned.remove();
    }

    synchronized void clear() {
        planned.clear();
        always(Fault.NONE);
    }
}
