package com.ibm.disni.verbs.impl;

import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvQP;
import com.ibm.disni.verbs.IbvQPInitAttr;
import com.ibm.disni.verbs.RdmaCm;
import com.ibm.disni.verbs.RdmaCmId;
import com.ibm.disni.verbs.RdmaConnParam;
import com.ibm.disni.verbs.RdmaEventChannel;
import io.lnet.verbs.EventChannel;
import io.lnet.verbs.ProviderCm;
import java.io.IOException;
import java.net.SocketAddress;

final class DispatchingCm extends ProviderCm {
    @Override
    public RdmaCmId createId(RdmaEventChannel channel, short portSpace) throws IOException {
        return of(channel).createId(channel, portSpace);
    }

    @Override
    public int destroyEventChannel(RdmaEventChannel channel) throws IOException {
        return of(channel).destroyEventChannel(channel);
    }

    @Override
    public IbvQP createQP(RdmaCmId id, IbvPd pd, IbvQPInitAttr attr) throws IOException {
        return of(id).createQP(id, pd, attr);
    }

    @Override
    public void bindAddr(RdmaCmId id, SocketAddress address) throws IOException {
        of(id).bindAddr(id, address);
    }

    @Override
    public void listen(RdmaCmId id, int backlog) throws IOException {
        of(id).listen(id, backlog);
    }

    @Override
    public void resolveAddr(RdmaCmId id, SocketAddress source, SocketAddress target, int timeoutMs) throws IOException {
        of(id).resolveAddr(id, source, target, timeoutMs);
    }

    @Override
    public void resolveRoute(RdmaCmId id, int timeoutMs) throws IOException {
        of(id).resolveRoute(id, timeoutMs);
    }

    @Override
    public void connect(RdmaCmId id, RdmaConnParam param) throws IOException {
        of(id).connect(id, param);
    }

    @Override
    public void accept(RdmaCmId id, RdmaConnParam param) throws IOException {
        of(id).accept(id, param);
    }

    @Override
    public int disconnect(RdmaCmId id) throws IOException {
        return of(id).disconnect(id);
    }

    @Override
    public int destroyCmId(RdmaCmId id) throws IOException {
        return of(id).destroyCmId(id);
    }

    @Override
    public int destroyQP(RdmaCmId id) throws IOException {
        return of(id).destroyQP(id);
    }

    @Override
    public SocketAddress getSrcAddr(RdmaCmId id) throws IOException {
        return of(id).getSrcAddr(id);
    }

    @Override
    public SocketAddress getDstAddr(RdmaCmId id) throws IOException {
        return of(id).getDstAddr(id);
    }

    private static RdmaCm of(RdmaCmId id) {
        return of(id.getCmChannel());
    }

    private static RdmaCm of(RdmaEventChannel channel) {
        return ((EventChannel) channel).device().cm();
    }
}
