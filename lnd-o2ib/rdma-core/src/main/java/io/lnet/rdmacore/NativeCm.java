package io.lnet.rdmacore;

import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvQP;
import com.ibm.disni.verbs.IbvQPInitAttr;
import com.ibm.disni.verbs.RdmaCmId;
import com.ibm.disni.verbs.RdmaConnParam;
import com.ibm.disni.verbs.RdmaEventChannel;
import io.lnet.verbs.ProviderCm;
import java.io.IOException;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** Hands DiSNI's connection calls to the id or channel that they name. */
final class NativeCm extends ProviderCm {
    @Override
    public RdmaCmId createId(RdmaEventChannel channel, short portSpace) throws IOException {
        return ((NativeChannel) channel).newId(portSpace);
    }

    @Override
    public int destroyEventChannel(RdmaEventChannel channel) {
        ((NativeChannel) channel).destroy();
        return 0;
    }

    @Override
    public IbvQP createQP(RdmaCmId id, IbvPd pd, IbvQPInitAttr attr) throws IOException {
        return of(id).newQueuePair(pd, attr);
    }

    @Override
    public void bindAddr(RdmaCmId id, SocketAddress address) throws IOException {
        of(id).bind(address);
    }

    @Override
    public void listen(RdmaCmId id, int backlog) throws IOException {
        of(id).startListening(backlog);
    }

    @Override
    public void resolveAddr(RdmaCmId id, @Nullable SocketAddress source, SocketAddress target, int timeoutMs)
            throws IOException {
        of(id).findAddress(source, target, timeoutMs);
    }

    @Override
    public void resolveRoute(RdmaCmId id, int timeoutMs) throws IOException {
        of(id).findRoute(timeoutMs);
    }

    @Override
    public void connect(RdmaCmId id, RdmaConnParam param) throws IOException {
        of(id).dial(param);
    }

    @Override
    public void accept(RdmaCmId id, RdmaConnParam param) throws IOException {
        of(id).answer(param);
    }

    @Override
    public int disconnect(RdmaCmId id) {
        of(id).hangUp();
        return 0;
    }

    @Override
    public int destroyCmId(RdmaCmId id) {
        of(id).destroy();
        return 0;
    }

    @Override
    public int destroyQP(RdmaCmId id) {
        of(id).destroyQueuePair();
        return 0;
    }

    @Override
    public SocketAddress getSrcAddr(RdmaCmId id) throws IOException {
        return of(id).addressAt(Abi.ID_SOURCE);
    }

    @Override
    public SocketAddress getDstAddr(RdmaCmId id) throws IOException {
        return of(id).addressAt(Abi.ID_TARGET);
    }

    private static NativeId of(RdmaCmId id) {
        return (NativeId) id;
    }
}
