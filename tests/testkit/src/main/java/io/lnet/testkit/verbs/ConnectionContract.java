package io.lnet.testkit.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.io.EventLoop;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.api.memory.Slab;
import io.lnet.verbs.CmEvent;
import io.lnet.verbs.CmId;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.ConnParam;
import io.lnet.verbs.QpInitAttr;
import io.lnet.verbs.QueuePair;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The part of {@link VerbsContract} that covers devices and the connection manager. */
public abstract class ConnectionContract {
    static final byte[] NO_DATA = {};

    private static final byte[] REQUEST = filled(ConnParam.PORTABLE_PRIVATE_DATA_BYTES, 1);
    private static final byte[] ANSWER = filled(ConnParam.PORTABLE_PRIVATE_DATA_BYTES, 101);

    /** Both ends of an established connection. */
    record Link(CmId clientId, QueuePair client, CmId serverId, QueuePair server) {}

    VerbsRig rig;
    VerbsEnd control;
    VerbsEnd client;
    VerbsEnd server;
    private CmId listener;
    private InetSocketAddress listening;

    /** A new rig for each test, which closes it. */
    protected abstract VerbsRig newRig();

    /** Called once everything has been destroyed, to check for leaks. */
    protected void afterRigClosed() throws Exception {}

    @BeforeEach
    final void openRig() {
        rig = newRig();
        control = rig.end(EventLoop.CONTROL_INDEX);
        client = rig.end(0);
        server = rig.end(1);
        listener = control.listen(0);
        listening = control.sourceOf(listener);
    }

    @AfterEach
    final void closeRig() throws Exception {
        rig.close();
        afterRigClosed();
    }

    final Link connect() {
        return connect(UnaryOperator.identity());
    }

    /** With that change to the client's queue pair. */
    final Link connect(UnaryOperator<QpInitAttr> change) {
        CmId clientId = client.resolve(0, listening);
        client.createQueuePair(clientId, VerbsEnd.DEPTH, change);
        client.run(() -> clientId.connect(VerbsEnd.param(NO_DATA)));
        CmId serverId = takeRequest().id();
        QueuePair serverQp = server.accept(serverId, NO_DATA);
        client.expect(EventType.RDMA_CM_EVENT_ESTABLISHED);
        server.expect(EventType.RDMA_CM_EVENT_ESTABLISHED);
        return new Link(clientId, client.queuePairOf(clientId), serverId, serverQp);
    }

    @Test
    final void theDeviceDescribesItselfAndItsPortIsActive() {
        assertThat(rig.device().attributes().name()).isNotBlank();
        assertThat(rig.device().attributes().maxQueueDepth()).isGreaterThan(VerbsEnd.DEPTH);
        assertThat(control.call(rig.device()::isPortActive)).isTrue();
    }

    @Test
    final void anAddressWithNoDeviceIsRefusedByName() {
        Inet4Address absent = Inet4Address.ofLiteral("192.0.2.1");
        assertThatThrownBy(() -> control.call(() -> rig.provider().open(rig.platform(), absent)))
                .cause()
                .isInstanceOf(NiUnavailableException.class)
                .hasMessageContaining("192.0.2.1");
    }

    @Test
    final void privateDataCrossesBothWaysAndTheRequestMovesWithItsContext() {
        CmId dialled = client.dial(listening, REQUEST);
        CmEvent first = control.expect(EventType.RDMA_CM_EVENT_CONNECT_REQUEST);
        assertThat(first.getListenIdPriv()).isSameAs(listener);
        assertThat(first.privateData()).startsWith(REQUEST);
        control.run(() -> {
            first.id().context(988);
            first.id().moveTo(server.channel);
        });

        CmEvent again = server.expect(EventType.RDMA_CM_EVENT_CONNECT_REQUEST);
        assertThat(again.id()).isSameAs(first.id());
        assertThat(again.privateData()).startsWith(REQUEST);
        assertThat(server.<Long>call(() -> again.id().context())).isEqualTo(988);
        server.accept(again.id(), ANSWER);

        CmEvent established = client.expect(EventType.RDMA_CM_EVENT_ESTABLISHED);
        assertThat(established.id()).isSameAs(dialled);
        assertThat(established.getStatus()).isZero();
        assertThat(established.privateData()).startsWith(ANSWER);
        assertThat(server.expect(EventType.RDMA_CM_EVENT_ESTABLISHED).id()).isSameAs(again.id());
        server.run(again.id()::notifyEstablished);
    }

    @Test
    final void theAcceptorSeesTheSourcePortThatWasAskedFor() {
        int port = freePort();
        CmId id = client.resolve(port, listening);
        client.createQueuePair(id, 1);
        client.run(() -> id.connect(VerbsEnd.param(NO_DATA)));
        CmId request = control.expect(EventType.RDMA_CM_EVENT_CONNECT_REQUEST).id();
        assertThat(control.call(request::getDestination)).isEqualTo(rig.address(port));
        assertThat(control.sourceOf(request)).isEqualTo(listening);
    }

    @Test
    final void aTakenSourcePortIsRefusedAndTheIdMayTryAnother() {
        CmId id = client.newId();
        assertErrno(() -> client.run(() -> id.resolveAddr(listening, listening, 1000)), Errno.EADDRINUSE);
        client.run(() -> id.resolveAddr(rig.address(0), listening, 1000));
        client.expect(EventType.RDMA_CM_EVENT_ADDR_RESOLVED);
    }

    @Test
    final void aTakenListeningPortIsRefused() {
        assertErrno(() -> control.listen(listening.getPort()), Errno.EADDRINUSE);
    }

    @Test
    final void noListenerIsARejectForAnInvalidServiceId() {
        client.dial(rig.address(freePort()), REQUEST);
        assertThat(client.expect(EventType.RDMA_CM_EVENT_REJECTED).getStatus()).isEqualTo(8);
    }

    @Test
    final void aRejectCarriesItsDataEvenIfTheIdIsDestroyedAtOnce() {
        client.dial(listening, REQUEST);
        CmId request = takeRequest().id();
        server.run(() -> {
            request.reject(ANSWER);
            request.destroyId();
        });
        CmEvent rejected = client.expect(EventType.RDMA_CM_EVENT_REJECTED);
        assertThat(rejected.getStatus()).isEqualTo(28);
        assertThat(rejected.privateData()).startsWith(ANSWER);
    }

    @Test
    final void destroyingAnUnansweredRequestRejectsIt() {
        client.dial(listening, REQUEST);
        control.run(control.expect(EventType.RDMA_CM_EVENT_CONNECT_REQUEST).id()::destroyId);
        assertThat(client.expect(EventType.RDMA_CM_EVENT_REJECTED).getStatus()).isEqualTo(28);
    }

    @Test
    final void aRequestMovedToADestroyedChannelIsRejected() {
        server.run(server.channel::destroyEventChannel);
        client.dial(listening, REQUEST);
        CmId request = control.expect(EventType.RDMA_CM_EVENT_CONNECT_REQUEST).id();
        control.run(() -> request.moveTo(server.channel));
        assertThat(client.expect(EventType.RDMA_CM_EVENT_REJECTED).getStatus()).isEqualTo(28);
    }

    @Test
    final void aMovedRequestWaitsForAHandlerAndOutlivesItsListener() {
        server.leave();
        client.dial(listening, REQUEST);
        CmId request = control.expect(EventType.RDMA_CM_EVENT_CONNECT_REQUEST).id();
        control.run(() -> {
            request.moveTo(server.channel);
            listener.destroyId();
        });
        assertThat(server.call(server.events::unread)).isEmpty();
        server.attend();
        server.accept(server.expect(EventType.RDMA_CM_EVENT_CONNECT_REQUEST).id(), ANSWER);
        client.expect(EventType.RDMA_CM_EVENT_ESTABLISHED);
    }

    @Test
    final void nothingIsHeardOfADestroyedId() {
        CmId gone = client.newId();
        client.run(() -> {
            gone.resolveAddr(rig.address(0), listening, 1000);
            gone.destroyId();
            gone.destroyId();
        });
        client.resolve(0, listening);
        assertThat(client.events.unread()).isEmpty();
    }

    @Test
    final void bothEndsHearOfADisconnect() {
        Link link = connect();
        client.run(link.clientId()::disconnect);
        assertThat(server.expect(EventType.RDMA_CM_EVENT_DISCONNECTED).id()).isSameAs(link.serverId());
        server.run(link.serverId()::disconnect);
        assertThat(client.expect(EventType.RDMA_CM_EVENT_DISCONNECTED).id()).isSameAs(link.clientId());
    }

    @Test
    final void aDepthThatTheDeviceRefusesMayBeLowered() {
        CmId id = client.resolve(0, listening);
        int tooDeep = rig.device().attributes().maxQueueDepth() * 2;
        assertErrno(() -> client.createQueuePair(id, tooDeep), Errno.EINVAL, Errno.ENOMEM);
        assertThat(client.createQueuePair(id, 1)).isSameAs(client.queuePairOf(id));
    }

    @Test
    final void aQueuePairThatNeverConnectedTakesNoSendsAndStillDrains() {
        QueuePair qp = client.createQueuePair(client.resolve(0, listening), 2);
        Slab slab = rig.slab(64);
        client.post(() -> qp.postRecv(1, slab, 0, 64));
        assertThat(client.call(() -> qp.postSend(2, slab, 0, 8, true))).isEqualTo(-Errno.EINVAL);
        assertThat(client.drain(qp)).singleElement().satisfies(flushed -> {
            assertThat(flushed.wrId()).isEqualTo(1);
            assertThat(flushed.status()).isEqualTo(CompletionQueue.STATUS_FLUSHED);
        });
    }

    private CmEvent takeRequest() {
        CmId id = control.expect(EventType.RDMA_CM_EVENT_CONNECT_REQUEST).id();
        control.run(() -> id.moveTo(server.channel));
        return server.expect(EventType.RDMA_CM_EVENT_CONNECT_REQUEST);
    }

    private int freePort() {
        CmId probe = control.listen(0);
        int port = control.sourceOf(probe).getPort();
        control.run(probe::destroyId);
        return port;
    }

    private static void assertErrno(Runnable action, Integer... allowed) {
        assertThatThrownBy(action::run)
                .cause()
                .isInstanceOfSatisfying(
                        ErrnoException.class, e -> assertThat(e.errno()).isIn((Object[]) allowed));
    }

    private static byte[] filled(int length, int first) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) (first + i);
        }
        return bytes;
    }
}
