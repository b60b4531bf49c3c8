package io.lnet.iwarp;

import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvQP;
import com.ibm.disni.verbs.IbvQPInitAttr;
import com.ibm.disni.verbs.RdmaCmId;
import com.ibm.disni.verbs.RdmaConnParam;
import com.ibm.disni.verbs.RdmaEventChannel;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.verbs.ConnParam;
import io.lnet.verbs.EventChannel;
import io.lnet.verbs.ProviderCm;
import java.io.IOException;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** DiSNI's connection calls, passed to the id that holds the state. */
final class IwarpCm extends ProviderCm {
    @Override
    public RdmaCmId createId(RdmaEventChannel channel, short portSpace) throws IOException {
        if (portSpace != RDMA_PS_TCP || !channel.isOpen()) {
            throw new ErrnoException("create an id outside the TCP port space or on a closed channel", Errno.EINVAL);
        }
        return new IwarpId((EventChannel) channel);
    }

    @Override
    public IbvQP createQP(RdmaCmId id, IbvPd pd, IbvQPInitAttr attr) throws IOException {
        return ((IwarpId) id).newQueuePair(pd, attr);
    }

    @Override
    public void bindAddr(RdmaCmId id, SocketAddress address) throws IOException {
        ((IwarpId) id).bind(ipv4(address));
    }

    @Override
    public void listen(RdmaCmId id, int backlog) throws IOException {
        ((IwarpId) id).startListening(backlog);
    }

    @Override
    public void resolveAddr(RdmaCmId id, @Nullable SocketAddress source, SocketAddress target, int timeoutMs)
            throws IOException {
        ((IwarpId) id).dial(source == null ? null : ipv4(source), ipv4(target));
    }

    @Override
    public void resolveRoute(RdmaCmId id, int timeoutMs) throws IOException {
        ((IwarpId) id).route();
    }

    @Override
    public void connect(RdmaCmId id, RdmaConnParam param) throws IOException {
        ((IwarpId) id).sendRequest(ConnParam.privateDataOf(param));
    }

    @Override
    public void accept(RdmaCmId id, RdmaConnParam param) throws IOException {
        ((IwarpId) id).sendAcceptance(ConnParam.privateDataOf(param));
    }

    @Override
    public int disconnect(RdmaCmId id) {
        IwarpQueuePair qp = (IwarpQueuePair) id.getQp();
        if (qp != null) {
            qp.toError();
        }
        return 0;
    }

    @Override
    public int destroyEventChannel(RdmaEventChannel channel) {
        channel.close();
        return 0;
    }

    @Override
    public int destroyCmId(RdmaCmId id) {
        ((IwarpId) id).destroy();
        return 0;
    }

    @Override
    public int destroyQP(RdmaCmId id) {
        ((IwarpId) id).destroyQueuePair();
        return 0;
    }

    @Override
    public SocketAddress getSrcAddr(RdmaCmId id) {
        return ((IwarpId) id).local();
    }

    @Override
    public SocketAddress getDstAddr(RdmaCmId id) {
        return ((IwarpId) id).remote();
    }
}
