package io.lnet.testkit.faults;

import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvQP;
import com.ibm.disni.verbs.IbvQPInitAttr;
import com.ibm.disni.verbs.RdmaCmId;
import com.ibm.disni.verbs.RdmaConnParam;
import com.ibm.disni.verbs.RdmaEventChannel;
import io.lnet.verbs.CmId;
import io.lnet.verbs.ProviderCm;
import java.io.IOException;
import java.net.SocketAddress;

/** DiSNI's connection calls, passed to the wrapped id. */
final class FaultyCm extends ProviderCm {
    @Override
    public RdmaCmId createId(RdmaEventChannel channel, short portSpace) throws IOException {
        FaultyChannel wrapper = (FaultyChannel) channel;
        wrapper.owner.faults.check(Call.CREATE_ID);
        FaultyId id = wrapper.wrap(wrapper.inner.createId(portSpace));
        id.announced();
        return id;
    }

    @Override
    public IbvQP createQP(RdmaCmId id, IbvPd pd, IbvQPInitAttr attr) throws IOException {
        return ((FaultyId) id).newQueuePair(pd, attr);
    }

    @Override
    public void bindAddr(RdmaCmId id, SocketAddress address) throws IOException {
        inner(id).bindAddr(address);
    }

    @Override
    public void listen(RdmaCmId id, int backlog) throws IOException {
        ((FaultyId) id).startListening(backlog);
    }

    @Override
    public void resolveAddr(RdmaCmId id, SocketAddress source, SocketAddress target, int timeoutMs) throws IOException {
        checked(id, Call.RESOLVE_ADDRESS).resolveAddr(source, target, timeoutMs);
    }

    @Override
    public void resolveRoute(RdmaCmId id, int timeoutMs) throws IOException {
        checked(id, Call.RESOLVE_ROUTE).resolveRoute(timeoutMs);
    }

    @Override
    public void connect(RdmaCmId id, RdmaConnParam param) throws IOException {
        checked(id, Call.CONNECT).connect(param);
    }

    @Override
    public void accept(RdmaCmId id, RdmaConnParam param) throws IOException {
        checked(id, Call.ACCEPT).accept(param);
    }

    @Override
    public int disconnect(RdmaCmId id) throws IOException {
        return inner(id).disconnect();
    }

    @Override
    public int destroyEventChannel(RdmaEventChannel channel) throws IOException {
        return ((FaultyChannel) channel).destroy();
    }

    @Override
    public int destroyCmId(RdmaCmId id) throws IOException {
        return ((FaultyId) id).destroy();
    }

    @Override
    public int destroyQP(RdmaCmId id) throws IOException {
        return ((FaultyId) id).destroyQueuePair();
    }

    @Override
    public SocketAddress getSrcAddr(RdmaCmId id) throws IOException {
        return inner(id).getSource();
    }

    @Override
    public SocketAddress getDstAddr(RdmaCmId id) throws IOException {
        return inner(id).getDestination();
    }

    private static CmId inner(RdmaCmId id) {
        return ((FaultyId) id).inner;
    }

    private static CmId checked(RdmaCmId id, Call call) throws IOException {
        ((FaultyId) id).faults.check(call);
        return inner(id);
    }
}
