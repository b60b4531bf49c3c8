package io.lnet.api.lnd;

import io.lnet.api.NetType;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A network driver, published as a service. It holds logic and per-connection state only. Threads, sockets, timers and
 * memory come from the {@link LndHost}; an LND creates no thread, thread-local or native stub, since any of them would
 * keep its classes loaded after it is replaced.
 */
@ConsumerType
public interface Lnd {
    NetType netType();

    /** Where its code is, subpackages included. An exception with such a class on its stack is held against it. */
    default String packageName() {
        return getClass().getPackageName();
    }

    /** Makes the driver for one router. Called on its control loop. */
    LndDriver attach(LndHost host);

    /** Whether its parts are {@link Inheritable}. If not, its connections close when it leaves. */
    default boolean isReloadable() {
        return false;
    }

    /**
     * Like {@link #attach}, but from a predecessor's driver, in any earlier version of the format.
     *
     * @throws HandoverException to refuse
     */
    default LndDriver inherit(LndHost host, Handover driver) {
        throw new HandoverException("it is not reloadable");
    }
}
