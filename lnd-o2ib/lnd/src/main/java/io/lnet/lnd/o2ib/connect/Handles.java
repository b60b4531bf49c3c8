package io.lnet.lnd.o2ib.connect;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.lnd.o2ib.wire.Reject;
import io.lnet.verbs.CmId;
import io.lnet.verbs.Teardown;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteOrder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls on verbs handles whose failure needs no handling. */
public final class Handles {
    private static final Logger LOG = LoggerFactory.getLogger(Handles.class);

    private Handles() {}

    public static void reject(CmId id, Reject reject) {
        try {
            id.reject(reject.encode(ByteOrder.nativeOrder()));
        } catch (IOException e) {
            LOG.debug("A requester left before it was refused: {}", e.getMessage());
        }
        Teardown.destroy(id);
    }

    static String peerOf(CmId id) {
        try {
            InetSocketAddress address = (InetSocketAddress) id.getDestination();
            return address.getAddress().getHostAddress() + " port " + address.getPort();
        } catch (IOException e) {
            return "an unknown address";
        }
    }

    static boolean isAt(CmId id, InetAddress remote) {
        try {
            return ((InetSocketAddress) id.getDestination()).getAddress().equals(remote);
        } catch (IOException e) {
            return false;
        }
    }

    public static int errnoOf(IOException failure) {
        return failure instanceof ErrnoException known ? known.errno() : Errno.EIO;
    }
}
