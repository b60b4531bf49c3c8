package io.lnet.api.lnd;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * A part of an LND whose state can pass to a successor: the {@link LndDriver}, each {@link NiDriver}, each {@link Lane}.
 * Every call is made on the loop that owns the part.
 *
 * <ol>
 *   <li>The router suspends the driver and the NIs in one task, and then each lane. So whatever the control loop sent to
 *       a lane arrives before that lane is suspended.
 *   <li>The successor {@code inherit}s the driver, the NIs and then the lanes. That only reads: it may throw, and its
 *       result may be dropped, with the handover still whole for the next taker.
 *   <li>Once every part is inherited, the router commits the lanes, and then the driver and the NIs in one task. None of
 *       them runs until all have committed. If one throws, the router suspends them and discards what they write.
 * </ol>
 *
 * An LND that is not {@linkplain Lnd#isReloadable reloadable} needs none of this.
 */
@ConsumerType
public interface Inheritable {
    /**
     * Lets go of everything live and writes down the rest, without waiting for anything. Afterwards no socket, timer or
     * device refers to this object, a task that it left queued does nothing, and it is never called again. It also
     * undoes a commit, so it must cope with a half-finished one.
     */
    default Handover suspend() {
        throw new UnsupportedOperationException("this LND is not reloadable");
    }

    /**
     * Attaches to the live things and restarts the timers. It moves no bytes and calls no {@link LaneHost}; it defers
     * that, so that a commit which is undone has changed nothing that the handover records.
     */
    default void commit() {
        throw new UnsupportedOperationException("this LND is not reloadable");
    }
}
