package io.lnet.rdmacore;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.guest.Shell;
import io.lnet.guest.SoftRoce;
import io.lnet.router.platform.NativePlatform;
import io.lnet.testkit.verbs.VerbsEnd;
import io.lnet.testkit.verbs.VerbsRig;
import io.lnet.verbs.CmId;
import io.lnet.verbs.QueuePair;

/** Rigs on the guest's device. */
final class Rigs {
    static final byte[] NO_DATA = {};

    record Link(CmId listener, CmId clientId, QueuePair client, CmId serverId, QueuePair server) {}

    private Rigs() {}

    static VerbsRig open(boolean windowsAllowed) {
        SoftRoce.setUp();
        NativePlatform platform = NativePlatform.start("rdma-test", 2);
        RdmaCoreProvider provider =
                new RdmaCoreProvider(RdmaCoreProvider.VERBS_LIBRARY, RdmaCoreProvider.CM_LIBRARY, windowsAllowed);
        return VerbsRig.threaded(provider, platform, SoftRoce.FIRST, platform::close);
    }

    /** While it is open, every rig that allows windows uses them from its first key on, whatever the probe found. */
    static VerbsRig openWithWindows() throws Exception {
        VerbsRig rig = open(true);
        verdictOf(rig);
        ((NativeDevice) rig.device()).adapter.windows(WindowProbe.Verdict.WORKING);
        return rig;
    }

    static WindowProbe.Verdict verdictOf(VerbsRig rig) throws Exception {
        return Shell.await(
                "the probe of memory windows",
                ((NativeDevice) rig.device()).adapter::windows,
                verdict -> verdict != WindowProbe.Verdict.UNKNOWN);
    }

    static Link connect(VerbsEnd client, VerbsEnd server) {
        CmId listener = server.listen(0);
        CmId clientId = client.dial(server.sourceOf(listener), NO_DATA);
        CmId serverId = server.expect(EventType.RDMA_CM_EVENT_CONNECT_REQUEST).id();
        QueuePair accepted = server.accept(serverId, NO_DATA);
        client.expect(EventType.RDMA_CM_EVENT_ESTABLISHED);
        server.expect(EventType.RDMA_CM_EVENT_ESTABLISHED);
        return new Link(listener, clientId, client.queuePairOf(clientId), serverId, accepted);
    }
}
