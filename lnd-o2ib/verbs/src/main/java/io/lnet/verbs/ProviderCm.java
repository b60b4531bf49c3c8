package io.lnet.verbs;

import com.ibm.disni.verbs.RdmaCm;
import com.ibm.disni.verbs.RdmaCmEvent;
import com.ibm.disni.verbs.RdmaCmId;
import com.ibm.disni.verbs.RdmaEventChannel;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** The base of a provider's connection manager. It refuses DiSNI's calls that would block or that name no loop. */
public abstract class ProviderCm extends RdmaCm {
    @Override
    public final RdmaEventChannel createEventChannel() throws IOException {
        throw ProviderVerbs.replacedBy("Device.createEventChannel(EventLoop)");
    }

    @Override
    public final RdmaCmEvent getCmEvent(RdmaEventChannel channel, int timeout) throws IOException {
        throw ProviderVerbs.replacedBy("EventChannel.handler");
    }

    /** The address, or EINVAL if it is no IPv4 one. */
    public static InetSocketAddress ipv4(@Nullable SocketAddress address) throws ErrnoException {
        if (address instanceof InetSocketAddress inet && inet.getAddress() instanceof Inet4Address) {
            return inet;
        }
        throw new ErrnoException("use " + address + ", which is no IPv4 address", Errno.EINVAL);
    }

    /** Events are copies, acknowledged before they are delivered. */
    @Override
    public final int ackCmEvent(RdmaCmEvent event) {
        return 0;
    }

    @Override
    public final int destroyEp(RdmaCmId id) throws IOException {
        destroyQP(id);
        return destroyCmId(id);
    }
}
