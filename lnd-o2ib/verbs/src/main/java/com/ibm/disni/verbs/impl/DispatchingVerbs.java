package com.ibm.disni.verbs.impl;

import com.ibm.disni.verbs.IbvCQ;
import com.ibm.disni.verbs.IbvCompChannel;
import com.ibm.disni.verbs.IbvContext;
import com.ibm.disni.verbs.IbvMr;
import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvQP;
import com.ibm.disni.verbs.IbvRecvWR;
import com.ibm.disni.verbs.IbvSendWR;
import com.ibm.disni.verbs.IbvWC;
import com.ibm.disni.verbs.RdmaVerbs;
import com.ibm.disni.verbs.SVCDeregMr;
import com.ibm.disni.verbs.SVCPollCq;
import com.ibm.disni.verbs.SVCPostRecv;
import com.ibm.disni.verbs.SVCPostSend;
import com.ibm.disni.verbs.SVCRegMr;
import com.ibm.disni.verbs.SVCReqNotify;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.Device;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Passes DiSNI's verbs calls to their handles. It refuses those that would block, allocate on the data path, or give the
 * device memory that is no slab; each refusal names the call to use.
 */
final class DispatchingVerbs extends RdmaVerbs {
    private static final String CREATE_CQ = "Device.createCQ(EventLoop)";
    private static final String ON_READY = "CompletionQueue.onReady";
    private static final String SLABS = "slabs, which are registered by the provider, and QueuePair.openKey";

    static ErrnoException replacedBy(String replacement) {
        return new ErrnoException("in place of this DiSNI call use " + replacement, Errno.EOPNOTSUPP);
    }

    @Override
    public IbvPd allocPd(IbvContext context) throws IOException {
        return ((Device) context).allocPd();
    }

    @Override
    public int deallocPd(IbvPd pd) {
        pd.close();
        return 0;
    }

    @Override
    public int destroyCQ(IbvCQ cq) throws IOException {
        return ((CompletionQueue) cq).destroyCQ();
    }

    @Override
    public IbvCompChannel createCompChannel(IbvContext context) throws IOException {
        throw replacedBy(CREATE_CQ);
    }

    @Override
    public int destroyCompChannel(IbvCompChannel channel) throws IOException {
        throw replacedBy("IbvCQ.destroyCQ");
    }

    @Override
    public IbvCQ createCQ(IbvContext context, IbvCompChannel channel, int entries, int vector) throws IOException {
        throw replacedBy(CREATE_CQ);
    }

    @Override
    public boolean getCqEvent(IbvCompChannel channel, IbvCQ cq, int timeout) throws IOException {
        throw replacedBy(ON_READY);
    }

    @Override
    public SVCReqNotify reqNotifyCQ(IbvCQ cq, boolean solicitedOnly) throws IOException {
        throw replacedBy(ON_READY);
    }

    @Override
    public int ackCqEvents(IbvCQ cq, int count) throws IOException {
        throw replacedBy(ON_READY);
    }

    @Override
    public SVCPollCq pollCQ(IbvCQ cq, IbvWC[] into, int count) throws IOException {
        throw replacedBy("CompletionQueue.poll(IbvWC[])");
    }

    @Override
    public SVCRegMr regMr(IbvPd pd, ByteBuffer buffer, int access) throws IOException {
        throw replacedBy(SLABS);
    }

    @Override
    public SVCRegMr regMr(IbvPd pd, long address, int length, int access) throws IOException {
        throw replacedBy(SLABS);
    }

    @Override
    public SVCDeregMr deregMr(IbvMr region) throws IOException {
        throw replacedBy(SLABS);
    }

    @Override
    public int queryOdpSupport(IbvContext context) throws IOException {
        throw replacedBy(SLABS);
    }

    @Override
    public int expPrefetchMr(IbvMr region, long address, int length) throws IOException {
        throw replacedBy(SLABS);
    }

    @Override
    public SVCPostSend postSend(IbvQP qp, List<IbvSendWR> work, List<IbvSendWR> refused) throws IOException {
        throw replacedBy("QueuePair.postSend or postWrite with a slab");
    }

    @Override
    public SVCPostRecv postRecv(IbvQP qp, List<IbvRecvWR> work, List<IbvRecvWR> refused) throws IOException {
        throw replacedBy("QueuePair.postRecv with a slab");
    }
}
