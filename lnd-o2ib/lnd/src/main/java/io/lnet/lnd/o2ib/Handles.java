package io.lnet.lnd.o2ib;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.lnd.o2ib.wire.Reject;
import io.lnet.verbs.CmId;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteOrder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Releases verbs handles. A failure is logged, since nothing more can be done and the rest must still go. */
final class Handles {
    private static final Logger LOG = LoggerFactory.getLogger(Handles.class);

    /** One of DiSNI's calls, some of which declare any exception. */
    @FunctionalInterface
    interface Call {
        void run() throws Exception;
    }

    private Handles() {}

    static void release(String what, Call call) {
        try {
            call.run();
        } catch (Exception e) {
            LOG.warn("Cannot {}: {}", what, e.getMessage());
        }
    }

    /** Ends a connection in any state. Afterwards the device touches none of its memory. */
    static void destroy(CmId id) {
        if (id.getQp() != null) {
            release("destroy a queue pair", id::destroyQP);
        }
        release("destroy a connection id", id::destroyId);
    }

    static void reject(CmId id, Reject reject) {
        try {
            id.reject(reject.encode(ByteOrder.nativeOrder()));
        } catch (IOException e) {
            LOG.debug("A requester left before it was refused: {}", e.getMessage());
        }
        destroy(id);
    }

    static String peerOf(CmId id) {
        try {
            InetSocketAddress address = (InetSocketAddress) id.getDestination();
            return address.getAddress().getHostAddress() + " port " + address.getPort();
        } catch (IOException e) {
            return "an unknown address";
        }
    }

    static int errnoOf(IOException failure) {
        return failure instanceof ErrnoException known ? known.errno() : Errno.EIO;
    }
}
