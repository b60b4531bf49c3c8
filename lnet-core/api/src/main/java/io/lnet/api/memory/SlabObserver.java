package io.lnet.api.memory;

import io.lnet.api.ErrnoException;
import org.osgi.annotation.versioning.ConsumerType;

/** Hears of payload slabs, so that a device can register each one once. Calls come off the loops, one at a time. */
@ConsumerType
public interface SlabObserver {
    /** Called before the slab is handed out, and for the slabs that exist when observing starts. To throw refuses a new one. */
    void allocated(Slab slab) throws ErrnoException;

    /** Called for every slab, announced or not, before its memory goes away. It must not throw. */
    void freed(Slab slab);
}
