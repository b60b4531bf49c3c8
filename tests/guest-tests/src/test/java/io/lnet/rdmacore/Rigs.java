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
        WindowUse windows = windowsAllowed ? WindowUse.IF_PROBED : WindowUse.NEVER;
        return open(new RdmaCoreProvider(
                RdmaCoreProvider.VERBS_LIBRARY, RdmaCoreProvider.CM_LIBRARY, windows, Library.Linkage.DIRECT));
    }

    static VerbsRig open(RdmaCoreProvider provider) {
        SoftRoce.setUp();
        NativePlatform platform = NativePlatform.start("rdma-test", 2);
        return VerbsRig.threaded(provider, platform, SoftRoce.FIRST, platform::close);
    }

    /** While it is open, every rig that allows windows uses them from its first key on, whatever the probe found. */
    static VerbsRig openWithWindows() throws Exception {
        VerbsRig rig = open(true);
        verdictOf(rig);
        ((NativeDevice) rig.device()).adapter.windows(WindowProbe.Verdict.WORKING, "the test says so");
        return rig;
    }

    static WindowProbe.Verdict verdictOf(VerbsRig rig) throws Exception {
        return Shell.await(
                "the probe of memory windows",
                ((NativeDevice) rig.device()).adapter::windows,
                verdict -> verdict != WindowProbe.Verdict.UNKNOWN);
    }

    /** Workers release a device after it has been closed. Until then, the next to open it would share its adapter. */
    static void awaitRelease() throws Exception {
        Shell.await(
                "the release of the device",
                SoftRoce::descriptors,
                open -> open.stream().noneMatch(file -> file.endsWith("rdma_cm")));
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
