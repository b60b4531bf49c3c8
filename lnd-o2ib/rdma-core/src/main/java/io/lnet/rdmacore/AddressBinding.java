package io.lnet.rdmacore;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.lnd.NiUnavailableException;
import java.lang.foreign.Arena;
import java.net.Inet4Address;
import java.net.InetSocketAddress;

/**
 * An id that is bound to a local address and does nothing else. It finds the address's device, keeps librdmacm from closing
 * that device's context, and hears of its removal.
 */
record AddressBinding(Library library, CmQueue queue, long id) {
    static AddressBinding create(Library library) throws NiUnavailableException, ErrnoException {
        CmQueue queue = openQueue(library);
        try {
            return new AddressBinding(library, queue, queue.createId());
        } catch (ErrnoException e) {
            queue.destroy();
            throw e;
        }
    }

    void bind(Inet4Address address) throws NiUnavailableException {
        try (Arena arena = Arena.ofConfined()) {
            int errno = Native.errnoOf(
                    library.bindAddr, id, SocketAddresses.write(arena, new InetSocketAddress(address, 0)));
            // A loopback address binds, but to no device.
            if (errno == Errno.ENODEV || errno == Errno.EADDRNOTAVAIL || (errno == 0 && context() == 0)) {
                throw NiUnavailableException.hostNotReady("no RDMA device has the address " + address.getHostAddress()
                        + "; name an interface of an adapter that 'rdma link' and ibv_devinfo list, and bring it up,"
                        + " or use 'provider: iwarp'");
            } else if (errno != 0) {
                throw NiUnavailableException.hostNotReady("cannot open the RDMA device of " + address.getHostAddress()
                        + " (" + Errno.describe(errno) + "); check it with ibv_devinfo as the router's user");
            }
        }
    }

    long context() {
        return Native.pointerAt(id + Abi.ID_VERBS);
    }

    int port() {
        return Native.byteAt(id + Abi.ID_PORT);
    }

    boolean heardOfRemoval() throws ErrnoException {
        for (CmQueue.Event event = queue.next(); event != null; event = queue.next()) {
            if (event.type() == EventType.RDMA_CM_EVENT_DEVICE_REMOVAL) {
                return true;
            }
        }
        return false;
    }

    void destroy() {
        Native.call(library.destroyId, id);
        queue.destroy();
    }

    private static CmQueue openQueue(Library library) throws NiUnavailableException, ErrnoException {
        try {
            return new CmQueue(library);
        } catch (ErrnoException e) {
            throw NiUnavailableException.hostNotReady(
                    switch (e.errno()) {
                        case Errno.ENODEV ->
                            "no RDMA device is on this host; load the adapter's driver and ib_uverbs until"
                                    + " ibv_devinfo lists it, or use 'provider: iwarp'";
                        case Errno.ENOENT -> "/dev/infiniband/rdma_cm is missing; run 'modprobe rdma_ucm'";
                        case Errno.EACCES, Errno.EPERM ->
                            "cannot open /dev/infiniband/rdma_cm; let the router's user read and write"
                                    + " the devices in /dev/infiniband. Under systemd, restart the router if"
                                    + " rdma_ucm or ib_uverbs was loaded after it";
                        default -> throw e;
                    });
        }
    }
}
