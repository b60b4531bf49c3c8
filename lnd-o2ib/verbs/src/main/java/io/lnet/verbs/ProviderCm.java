package io.lnet.verbs;

import com.ibm.disni.verbs.RdmaCm;
import com.ibm.disni.verbs.RdmaCmEvent;
import com.ibm.disni.verbs.RdmaCmId;
import com.ibm.disni.verbs.RdmaEventChannel;
import java.io.IOException;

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
