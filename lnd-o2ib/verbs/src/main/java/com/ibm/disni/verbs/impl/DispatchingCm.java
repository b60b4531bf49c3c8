package com.ibm.disni.verbs.impl;

import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvQP;
import com.ibm.disni.verbs.IbvQPInitAttr;
import com.ibm.disni.verbs.RdmaCm;
import com.ibm.disni.verbs.RdmaCmEvent;
import com.ibm.disni.verbs.RdmaCmId;
import com.ibm.disni.verbs.RdmaConnParam;
import com.ibm.disni.verbs.RdmaEventChannel;
import io.lnet.verbs.CmId;
import io.lnet.verbs.EventChannel;
import java.io.IOException;
import java.net.SocketAddress;

/** Passes DiSNI's connection calls to their handles. It refuses those that would block or that name no loop. */
final class DispatchingCm extends RdmaCm {
    @Override
    public RdmaCmId createId(RdmaEventChannel channel, short portSpace) throws IOException {
        return ((EventChannel) channel).createId(portSpace);
    }

    @Override
    public int destroyEventChannel(RdmaEventChannel channel) throws IOException {
        return ((EventChannel) channel).destroyEventChannel();
    }

    @Override
    public IbvQP createQP(RdmaCmId id, IbvPd pd, IbvQPInitAttr attr) throws IOException {
        return ((CmId) id).createQP(pd, attr);
    }

    @Override
    public void bindAddr(RdmaCmId id, SocketAddress address) throws IOException {
        ((CmId) id).bindAddr(address);
    }

    @Override
    public void listen(RdmaCmId id, int backlog) throws IOException {
        ((CmId) id).listen(backlog);
    }

    @Override
    public void resolveAddr(RdmaCmId id, SocketAddress source, SocketAddress target, int timeoutMs) throws IOException {
        ((CmId) id).resolveAddr(source, target, timeoutMs);
    }

    @Override
    public void resolveRoute(RdmaCmId id, int timeoutMs) throws IOException {
        ((CmId) id).resolveRoute(timeoutMs);
    }

    @Override
    public void connect(RdmaCmId id, RdmaConnParam param) throws IOException {
        ((CmId) id).connect(param);
    }

    @Override
    public void accept(RdmaCmId id, RdmaConnParam param) throws IOException {
        ((CmId) id).accept(param);
    }

    @Override
    public int disconnect(RdmaCmId id) throws IOException {
        return ((CmId) id).disconnect();
    }

    @Override
    public int destroyCmId(RdmaCmId id) throws IOException {
        return ((CmId) id).destroyId();
    }

    @Override
    public int destroyQP(RdmaCmId id) throws IOException {
        return ((CmId) id).destroyQP();
    }

    @Override
    public SocketAddress getSrcAddr(RdmaCmId id) throws IOException {
        return ((CmId) id).getSource();
    }

    @Override
    public SocketAddress getDstAddr(RdmaCmId id) throws IOException {
        return ((CmId) id).getDestination();
    }

    @Override
    public RdmaEventChannel createEventChannel() throws IOException {
        throw DispatchingVerbs.replacedBy("Device.createEventChannel(EventLoop)");
    }

    @Override
    public RdmaCmEvent getCmEvent(RdmaEventChannel channel, int timeout) throws IOException {
        throw DispatchingVerbs.replacedBy("EventChannel.handler");
    }

    /** Events are copies, acknowledged before they are delivered. */
    @Override
    public int ackCmEvent(RdmaCmEvent event) {
        return 0;
    }

    @Override
    public int destroyEp(RdmaCmId id) throws IOException {
        destroyQP(id);
        return destroyCmId(id);
    }
}
