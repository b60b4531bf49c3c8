package io.lnet.rdmacore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvWC;
import com.ibm.disni.verbs.RdmaCm;
import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import com.sun.management.ThreadMXBean;
import io.lnet.api.Errno;
import io.lnet.api.io.EventLoop;
import io.lnet.api.memory.Slab;
import io.lnet.guest.Shell;
import io.lnet.guest.SoftRoce;
import io.lnet.rdmacore.Rigs.Link;
import io.lnet.testkit.verbs.VerbsEnd;
import io.lnet.testkit.verbs.VerbsEnd.Polled;
import io.lnet.testkit.verbs.VerbsRig;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.CmId;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.Device;
import io.lnet.verbs.QpInitAttr;
import io.lnet.verbs.QueuePair;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the provider promises beyond the contract. Every test must leave the kernel as it found it. */
public class ProviderInGuest {
    private String resources;
    private VerbsRig rig;
    private VerbsEnd client;
    private VerbsEnd server;

    @BeforeEach
    void openRig() throws Exception {
        SoftRoce.setUp();
        Rigs.awaitRelease();
        resources = countsOf(SoftRoce.kernelResources());
        use(Rigs.openWithWindows());
    }

    @AfterEach
    void closeRig() throws Exception {
        rig.close();
        Shell.await("the kernel to hold " + resources, () -> countsOf(SoftRoce.kernelResources()), resources::equals);
    }

    @Test
    void theLinkGoingDownAndUpRaisesPortEventsOnEveryDeviceOfThePort() throws Exception {
        try (VerbsRig other = Rigs.open(true)) {
            List<BlockingQueue<AsyncEvent>> listeners = List.of(listenTo(rig), listenTo(other));
            SoftRoce.link("down");
            awaitOnAll(listeners, AsyncEvent.PORT_ERR);
            assertThat(rig.device().isPortActive()).isFalse();
            SoftRoce.link("up");
            awaitOnAll(listeners, AsyncEvent.PORT_ACTIVE);
            assertThat(rig.device().isPortActive()).isTrue();
        }
    }

    @Test
    void aRemovedDeviceDrainsGoesOnceItIsClosedAndComesBack() throws Exception {
        for (int round = 0; round < 2; round++) {
            Link link = Rigs.connect(client, server);
            Slab slab = rig.payload(64);
            server.post(() -> link.server().postRecv(1, slab, 0, 64));
            server.openKey(link.server(), slab, 0, 64);

            CompletableFuture<String> deletion = Shell.start("rdma", "link", "delete", SoftRoce.DEVICE);
            while (server.events.next().type() != EventType.RDMA_CM_EVENT_DEVICE_REMOVAL) {
                assertThat(deletion).isNotDone();
            }
            assertThat(server.drain(link.server())).extracting(Polled::wrId).containsExactly(1L);
            rig.close();
            deletion.get(60, TimeUnit.SECONDS);
            Shell.await("no descriptors", SoftRoce::descriptors, List::isEmpty);

            use(Rigs.openWithWindows());
        }
    }

    @Test
    void aSlabIsRegisteredOnceAheadOfUseAndAKeyIsAWindow() {
        Device second = rig.call(rig.platform().control(), () -> rig.provider().open(rig.platform(), SoftRoce.SECOND));
        Slab slab = rig.payload(123_456);
        assertThat(registrationsOf(123_456)).isOne();

        QueuePair qp = Rigs.connect(client, server).client();
        int key = client.openKey(qp, slab, 0, 4321);
        assertThat(client.call(() -> ((NativeQueuePair) qp).isWindow(key))).isTrue();
        assertThat(registrationsOf(123_456)).isOne();
        assertThat(registrationsOf(4321)).isZero();
        second.close();
    }

    @Test
    void windowsAreUsedOnlyIfTheyKeepAWriteInsideThem() throws Exception {
        Link link = Rigs.connect(client, server);
        Slab from = rig.payload(64);
        Slab to = rig.slab(256);
        int key = server.openKey(link.server(), to, 64, 64);
        client.post(() -> link.client().postRecv(1, Slab.EMPTY, 0, 0));
        server.post(() -> link.server().postSend(1, Slab.EMPTY, 0, 0, false));
        client.completions.next();
        client.post(() -> link.client().postWrite(2, from, 0, 64, to.memory().address() + 192, key, true));
        client.completions.next();
        boolean escaped = to.memory().asSlice(192).mismatch(from.memory()) < 0;
        System.out.println("A write outside its memory window " + (escaped ? "was placed" : "was refused"));

        rig.close();
        Rigs.awaitRelease();
        use(Rigs.open(true));
        assertThat(Rigs.verdictOf(rig)).isEqualTo(escaped ? WindowProbe.Verdict.BROKEN : WindowProbe.Verdict.WORKING);
        QueuePair qp = Rigs.connect(client, server).client();
        int usual = client.openKey(qp, rig.slab(8192), 0, 4321);
        assertThat(client.call(() -> ((NativeQueuePair) qp).isWindow(usual))).isEqualTo(!escaped);
        assertThat(registrationsOf(4321)).isEqualTo(escaped ? 1 : 0);
    }

    @Test
    void aSlabsOwnKeyAllowsNoRemoteWrite() {
        Link link = Rigs.connect(client, server);
        Slab from = rig.payload(64);
        Slab to = rig.slab(64);
        int localKey = ((NativeDevice) rig.device()).domain.register(to).localKey();
        assertWriteFails(link, from, to.memory().address(), localKey);
        assertThat(VerbsRig.bytes(to, 0, 64)).containsOnly(0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void freeingASlabKillsItsKeysAndRefusesItsPosts(boolean asWindow) {
        Link link = Rigs.connect(client, server);
        NativeQueuePair qp = (NativeQueuePair) link.server();
        Slab doomed = rig.payload(1 << 20);
        server.run(() -> qp.openKey(7, doomed, 0, 64, asWindow));
        int key = server.completions.next().length();
        long address = server.call(() -> qp.keyAddress(key));
        client.post(() -> link.client().postRecv(1, Slab.EMPTY, 0, 0));
        server.post(() -> qp.postSend(1, Slab.EMPTY, 0, 0, false));
        client.completions.next();

        rig.platform().memory().free(doomed);
        Slab from = rig.payload(64);
        assertThat(registrationsOf(1 << 20)).isZero();
        assertThat(server.call(() -> List.of(
                        qp.postRecv(2, doomed, 0, 64),
                        qp.postSend(2, doomed, 0, 8, true),
                        qp.postSend(2, doomed, 0, 4096, true),
                        (int) qp.openKey(2, doomed, 0, 64))))
                .containsOnly(-Errno.EINVAL);
        assertWriteFails(link, from, address, key);
    }

    @Test
    void hardwareQueuesAreAddedSoThatEveryCompletionFits() {
        int pairs = 12;
        int depth = 1000;
        InetSocketAddress target = server.sourceOf(server.listen(0));
        List<QueuePair> all = new ArrayList<>();
        for (int i = 0; i < pairs; i++) {
            all.add(client.createQueuePair(client.resolve(0, target), depth));
        }
        Slab slab = rig.slab(8);
        client.run(() -> all.forEach(qp -> {
            for (int i = 0; i < depth; i++) {
                assertThat(qp.postRecv(i, slab, 0, 8)).isZero();
            }
            qp.toError();
        }));
        assertThat(client.completions.next(pairs * depth)).doesNotHaveDuplicates();
        assertThat(client.call(((NativeCompletionQueue) client.cq)::hardwareQueues))
                .isEqualTo(3);
    }

    @Test
    void theRoomOfADestroyedQueuePairIsUsedAgain() {
        InetSocketAddress target = server.sourceOf(server.listen(0));
        CmId id = client.resolve(0, target);
        Slab slab = rig.slab(8);
        for (int i = 0; i < 20; i++) {
            QueuePair qp = client.createQueuePair(id, 1000);
            client.post(() -> qp.postRecv(1, slab, 0, 8));
            client.run(() -> {
                qp.toError();
                id.destroyQP();
            });
            // A queue pair that has drained comes after the last one's destruction.
            client.drain(client.createQueuePair(id, 1));
            client.run(id::destroyQP);
        }
        assertThat(client.call(((NativeCompletionQueue) client.cq)::hardwareQueues))
                .isOne();
    }

    @Test
    void postsPollsAndKeysAllocateNothing() {
        Link link = Rigs.connect(client, client);
        Slab slab = rig.payload(8192);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        IbvWC[] polled = {new IbvWC(), new IbvWC()};
        // The first key waits for its window.
        int first = client.openKey(link.server(), slab, 0, 64);
        client.post(() -> link.server().revokeKey(1, first));
        client.completions.next();
        client.leave();
        // The least of several, since the JDK allocates while it specialises a method handle.
        long least = Long.MAX_VALUE;
        for (int attempt = 0; attempt < 8 && least > 0; attempt++) {
            least = Math.min(least, client.call(() -> {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int i = 0; i < 100; i++) {
                    transfer(link, slab, polled);
                }
                return threads.getCurrentThreadAllocatedBytes() - before;
            }));
        }
        assertThat(least).isZero();
    }

    @Test
    void anotherThreadIsRefused() {
        Link link = Rigs.connect(client, server);
        assertThatThrownBy(() -> link.client().postRecv(1, Slab.EMPTY, 0, 0)).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(link.clientId()::destroyId).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> client.cq.poll(new IbvWC[1])).isInstanceOf(IllegalStateException.class);
    }

    /** The proof is that the JVM lives, that only IOExceptions are thrown, and that the kernel is left with nothing. */
    @Test
    void anyCallsInAnyOrderNeitherCrashNorLeak() {
        Random random = new Random(988);
        Slab slab = rig.slab(4096);
        InetSocketAddress target = server.sourceOf(server.listen(0));
        for (int round = 0; round < 40; round++) {
            Device device =
                    rig.call(rig.platform().control(), () -> rig.provider().open(rig.platform(), SoftRoce.FIRST));
            EventLoop loop = rig.platform().loops().getFirst();
            IbvPd pd = rig.call(loop, device::allocPd);
            CompletionQueue cq = rig.call(loop, () -> device.createCQ(loop));
            CmId id = rig.call(loop, () -> device.createEventChannel(loop).createId(RdmaCm.RDMA_PS_TCP));
            QueuePair[] qp = {null};
            List<VerbsEnd.Action> calls = List.of(
                    () -> id.resolveAddr(null, target, 1000),
                    () -> id.resolveRoute(1000),
                    () -> qp[0] = id.createQP(pd, new QpInitAttr(cq, 2, 2, 1)),
                    () -> useIfMade(qp[0], slab),
                    () -> id.connect(VerbsEnd.param(Rigs.NO_DATA)),
                    () -> id.accept(VerbsEnd.param(Rigs.NO_DATA)),
                    () -> id.reject(new byte[300]),
                    () -> id.bindAddr(rig.address(0)),
                    () -> id.listen(1),
                    () -> id.typeOfService(1),
                    () -> cq.poll(new IbvWC[] {new IbvWC()}),
                    id::notifyEstablished,
                    id::getSource,
                    id::disconnect,
                    id::destroyQP,
                    id::destroyId,
                    cq::destroyCQ,
                    id.getCmChannel()::destroyEventChannel,
                    device::close);
            // Each round starts a different way along the usual order.
            int usual = round % 6;
            for (int step = 0; step < 30; step++) {
                VerbsEnd.Action call = calls.get(step < usual ? step : random.nextInt(calls.size()));
                rig.call(loop, () -> tolerate(call));
            }
            device.close();
        }
    }

    private static void useIfMade(QueuePair qp, Slab slab) {
        if (qp != null) {
            qp.postRecv(1, slab, 0, 8);
            qp.postSend(2, slab, 0, 8, true);
            qp.postWrite(3, slab, 0, 8, 0, 0, true);
            qp.openKey(4, slab, 0, 8);
        }
    }

    private static boolean tolerate(VerbsEnd.Action call) throws Exception {
        try {
            call.run();
            return true;
        } catch (IOException refused) {
            return false;
        }
    }

    /** A whole PUT: a key, a write, an inline send, a larger one, and the revocation. */
    private void transfer(Link link, Slab slab, IbvWC[] polled) {
        long key = link.server().openKey(0, slab, 4096, 64);
        int results = link.client().postRecv(1, slab, 0, 1024);
        results |= link.server().postSend(2, slab, 2048, 64, true);
        pollSuccesses(2, polled);
        results |= link.server().postRecv(3, slab, 0, 1024);
        results |= link.client().postWrite(4, slab, 2048, 64, link.server().keyAddress((int) key), (int) key, false);
        results |= link.client().postSend(5, slab, 2048, 1024, true);
        pollSuccesses(2, polled);
        results |= link.server().revokeKey(6, (int) key);
        pollSuccesses(1, polled);
        if (results != 0) {
            throw new AssertionError("a post was refused");
        }
    }

    private void pollSuccesses(int count, IbvWC[] polled) {
        long deadlineNs = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
        for (int left = count; left > 0; ) {
            int got = client.cq.poll(polled);
            if (got < 0 || (got > 0 && polled[got - 1].getStatus() != 0) || System.nanoTime() > deadlineNs) {
                throw new AssertionError("work failed or did not complete");
            }
            left -= got;
        }
    }

    private void assertWriteFails(Link link, Slab from, long address, int key) {
        client.post(() -> link.client().postWrite(9, from, 0, 64, address, key, true));
        assertThat(client.completions.next().status()).isNotEqualTo(CompletionQueue.STATUS_SUCCESS);
    }

    private void use(VerbsRig opened) {
        rig = opened;
        client = rig.end(0);
        server = rig.end(1);
    }

    private static long registrationsOf(int bytes) {
        return Shell.run("rdma", "resource", "show", "mr")
                .lines()
                .filter(line -> line.contains("mrlen " + bytes + " "))
                .count();
    }

    /** Without the device's index, which changes when it comes back. */
    private static String countsOf(String resources) {
        return resources.substring(resources.indexOf(SoftRoce.DEVICE));
    }

    private static BlockingQueue<AsyncEvent> listenTo(VerbsRig rig) {
        BlockingQueue<AsyncEvent> events = new LinkedBlockingQueue<>();
        rig.call(rig.platform().control(), () -> {
            rig.device().listener(events::add);
            return true;
        });
        return events;
    }

    private static void awaitOnAll(List<BlockingQueue<AsyncEvent>> listeners, AsyncEvent expected) throws Exception {
        for (BlockingQueue<AsyncEvent> events : listeners) {
            AsyncEvent event = AsyncEvent.GID_CHANGE;
            while (event == AsyncEvent.GID_CHANGE) {
                event = events.poll(60, TimeUnit.SECONDS);
            }
            assertThat(event).isEqualTo(expected);
        }
    }
}
