package io.lnet.testkit.faults;

/** What happens to one post, completion or event. */
public enum Fault {
    NONE,
    /** A post or call is refused, a completion has an error status, and an event of the CM turns into its error. */
    FAIL,
    /** It fails, and also happens: a refused post that completes all the same. */
    FAIL_AND_HAPPEN,
    /** It never happens, and nothing says so. */
    DROP,
    DOUBLE,
    /** It waits for {@link FaultyProvider#releaseDelayed}. A post also leaves when its queue pair drains, as flushed. */
    DELAY,
    /** It happens now, and again like a delayed one. */
    ECHO,
    /** It is delayed until the next one of its queue has passed. */
    REORDER
}
