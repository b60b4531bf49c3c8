package io.lnet.testkit.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Errno;
import io.lnet.api.memory.Slab;
import io.lnet.testkit.sim.Link;
import io.lnet.testkit.verbs.VerbsEnd.Polled;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.QueuePair;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What every provider must do. Extend it with a {@link #newRig}. Both ends share one device, so one Soft-RoCE link is
 * enough; receives are posted ahead and the dialling side sends first, as iWARP adapters require.
 */
public abstract class VerbsContract extends ConnectionContract {
    private static final int MIB = 1 << 20;
    private static final int SUCCESS = CompletionQueue.STATUS_SUCCESS;

    /** A key as the peer knows it. */
    private record Sink(int key, long address) {}

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 120, 513, 4096, 65_517, 200_001})
    final void aSendArrivesWholeAndBothEndsComplete(int length) {
        Link link = connect();
        Slab from = rig.payload(length + 8);
        Slab to = rig.slab(length + 16);
        server.post(() -> link.server().postRecv(7, to, 3, length + 5));
        client.post(() -> link.client().postSend(9, from, 5, length, true));

        assertThat(server.completions.next())
                .isEqualTo(new Polled(
                        7,
                        SUCCESS,
                        CompletionQueue.OPCODE_RECV,
                        length,
                        link.server().getQp_num()));
        assertSuccess(client.completions.next(), 9, CompletionQueue.OPCODE_SEND);
        assertThat(VerbsRig.bytes(to, 3, length)).isEqualTo(VerbsRig.bytes(from, 5, length));
        assertThat(VerbsRig.bytes(to, 3L + length, 13)).containsOnly(0);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3976, 70_001})
    final void twoRangesGoAsOneMessage(int bodyLength) {
        Link link = connect();
        Slab head = rig.payload(128);
        Slab body = rig.payload(bodyLength + 1);
        Slab to = rig.slab(120 + bodyLength);
        server.post(() -> link.server().postRecv(1, to, 0, 120 + bodyLength));
        client.post(() -> link.client().postSend(2, head, 8, 120, body, 1, bodyLength, true));

        assertThat(server.completions.next().length()).isEqualTo(120 + bodyLength);
        assertThat(VerbsRig.bytes(to, 0, 120)).isEqualTo(VerbsRig.bytes(head, 8, 120));
        assertThat(VerbsRig.bytes(to, 120, bodyLength)).isEqualTo(VerbsRig.bytes(body, 1, bodyLength));
    }

    @Test
    final void sendsKeepTheirOrderAndASignalledOneFreesTheSlotsBeforeIt() {
        Link link = connect();
        int depth = VerbsEnd.DEPTH;
        Slab from = rig.payload(depth * 100);
        for (int round = 0; round < 3; round++) {
            Slab to = rig.slab(depth * 100);
            postReceives(server, link.server(), to, depth, 100);
            client.run(() -> {
                for (int i = 0; i < depth; i++) {
                    assertThat(link.client().postSend(i, from, i * 100L, 100, i == depth - 1))
                            .isZero();
                }
            });
            assertThat(server.completions.next(depth))
                    .extracting(Polled::wrId)
                    .isSorted()
                    .doesNotHaveDuplicates();
            assertSuccess(client.completions.next(), depth - 1, CompletionQueue.OPCODE_SEND);
            assertThat(to.memory().mismatch(from.memory())).isEqualTo(-1);
        }
    }

    @Test
    final void postsBeyondTheDepthOrOutsideTheSlabAreRefused() {
        Link link = connect();
        Slab slab = rig.slab(VerbsEnd.DEPTH * 8);
        QueuePair qp = link.client();
        postReceives(server, link.server(), rig.slab(VerbsEnd.DEPTH * 8), VerbsEnd.DEPTH, 8);
        client.run(() -> {
            assertThat(qp.postRecv(1, slab, 250, 7)).isEqualTo(-Errno.EINVAL);
            assertThat(qp.postSend(1, slab, -1, 8, true)).isEqualTo(-Errno.EINVAL);
            assertThat(qp.postWrite(1, slab, 0, 257, 0, 0, true)).isEqualTo(-Errno.EINVAL);
            assertThat(qp.openKey(1, slab, 256, 1)).isEqualTo(-Errno.EINVAL);
            for (int i = 0; i < VerbsEnd.DEPTH; i++) {
                assertThat(qp.postRecv(i, slab, 0, 8)).isZero();
                assertThat(qp.postSend(i, slab, 0, 8, true)).isZero();
            }
            assertThat(qp.postRecv(99, slab, 0, 8)).isEqualTo(-Errno.ENOMEM);
            assertThat(qp.postSend(99, slab, 0, 8, true)).isEqualTo(-Errno.ENOMEM);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4097, 64_748, 64_749, MIB})
    final void aWriteIsInPlaceWhenTheSendBehindItArrives(int length) {
        Link link = connect();
        Slab from = rig.payload(length + 3);
        Slab to = rig.slab(length + 200);
        Sink sink = invite(link, to, 100, length);
        client.post(() -> link.client().postWrite(5, from, 3, length, sink.address(), sink.key(), true));
        assertSuccess(client.completions.next(), 5, CompletionQueue.OPCODE_RDMA_WRITE);
        signal(client, link.client(), server, link.server());

        assertThat(revoke(link, sink)).isIn(length, QueuePair.PLACED_UNKNOWN);
        assertThat(VerbsRig.bytes(to, 100, length)).isEqualTo(VerbsRig.bytes(from, 3, length));
        assertThat(VerbsRig.bytes(to, 0, 100)).containsOnly(0);
        assertThat(VerbsRig.bytes(to, 100L + length, 100)).containsOnly(0);
    }

    @Test
    final void onlyBytesWithoutAGapCountAsPlaced() {
        Link link = connect();
        Slab from = rig.payload(100);
        Sink sink = invite(link, rig.slab(400), 0, 400);
        for (int offset : new int[] {0, 100, 0, 300}) {
            client.post(() -> link.client().postWrite(1, from, 0, 100, sink.address() + offset, sink.key(), false));
        }
        signal(client, link.client(), server, link.server());
        assertThat(revoke(link, sink)).isIn(200, QueuePair.PLACED_UNKNOWN);
    }

    @Test
    final void aRevokedKeyPlacesNothingEvenWhenItsBufferHasANewOne() {
        Link link = connect();
        Slab to = rig.slab(64);
        Sink dead = invite(link, to, 0, 64);
        revoke(link, dead);
        invite(link, to, 0, 64);
        assertWriteIsRefused(link, dead.key(), dead.address(), 64, to);
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 1, 64})
    final void aWriteOutsideItsKeyPlacesNothing(int shift) {
        Link link = connect();
        Slab to = rig.slab(256);
        Sink sink = invite(link, to, 64, 64);
        assertWriteIsRefused(link, sink.key(), sink.address() + shift, 64, to);
    }

    @Test
    final void keysAreLimitedAndComeBackWhenRevoked() {
        Link link = connect();
        Slab to = rig.slab(64);
        List<Sink> sinks = Stream.generate(() -> invite(link, to, 0, 64))
                .limit(VerbsEnd.KEYS)
                .toList();
        assertThat(server.call(() -> link.server().openKey(1, to, 0, 64))).isEqualTo(-Errno.ENOMEM);
        revoke(link, sinks.getFirst());
        assertThat(server.call(() -> link.server().revokeKey(1, sinks.getFirst().key())))
                .isEqualTo(-Errno.EINVAL);
        assertThat(invite(link, to, 0, 64)).isNotIn(sinks);
    }

    @Test
    final void aSendLongerThanItsReceiveFailsThatReceive() {
        Link link = connect();
        Slab from = rig.payload(65);
        Slab to = rig.slab(128);
        server.post(() -> link.server().postRecv(1, to, 0, 64));
        client.post(() -> link.client().postSend(2, from, 0, 65, true));
        Polled failed = server.completions.next();
        assertThat(failed.wrId()).isEqualTo(1);
        assertThat(failed.status()).isNotEqualTo(SUCCESS);
        assertThat(VerbsRig.bytes(to, 64, 64)).containsOnly(0);
    }

    @Test
    final void theErrorStateFlushesOldAndNewWorkAndADrainEndsIt() {
        QueuePair qp = connect().client();
        Slab slab = rig.slab(64);
        postReceives(client, qp, slab, 2, 32);
        client.run(qp::toError);
        client.post(() -> qp.postSend(2, slab, 0, 8, false));
        client.post(() -> qp.postRecv(3, slab, 0, 8));
        assertThat(client.call(() -> qp.openKey(1, slab, 0, 8))).isEqualTo(-Errno.ENOTCONN);

        List<Polled> flushed = client.drain(qp);
        assertThat(flushed).extracting(Polled::wrId).containsExactlyInAnyOrder(0L, 1L, 2L, 3L);
        assertThat(flushed).extracting(Polled::status).containsOnly(CompletionQueue.STATUS_FLUSHED);
        assertThat(client.call(() -> qp.postRecv(4, slab, 0, 8))).isEqualTo(-Errno.ENOTCONN);
        assertThat(client.call(() -> qp.postSend(4, slab, 0, 8, true))).isEqualTo(-Errno.ENOTCONN);
    }

    @Test
    final void completionsOfManyQueuePairsWaitInOneQueueForAHandler() {
        List<Link> links = Stream.generate(() -> connect()).limit(8).toList();
        Slab from = rig.payload(8);
        Slab to = rig.slab(VerbsEnd.DEPTH * 8);
        server.leave();
        for (Link link : links) {
            postReceives(server, link.server(), to, VerbsEnd.DEPTH, 8);
            for (int i = 0; i < VerbsEnd.DEPTH; i++) {
                client.post(() -> link.client().postSend(1, from, 0, 8, true));
            }
        }
        int total = links.size() * VerbsEnd.DEPTH;
        assertThat(client.completions.next(total)).extracting(Polled::status).containsOnly(SUCCESS);
        assertThat(server.completions.unread()).isEmpty();

        server.attend();
        List<Polled> received = server.completions.next(total);
        assertThat(received).extracting(Polled::status).containsOnly(SUCCESS);
        for (Link link : links) {
            assertThat(received)
                    .filteredOn(polled -> polled.qpNumber() == link.server().getQp_num())
                    .hasSize(VerbsEnd.DEPTH);
        }
    }

    @Test
    final void aDestroyedQueuePairYieldsNoMoreCompletions() {
        Link doomed = connect();
        Link other = connect();
        postReceives(client, doomed.client(), rig.slab(64), 8, 8);
        client.run(() -> {
            doomed.client().toError();
            doomed.clientId().destroyQP();
        });
        assertThat(client.drain(other.client())).isEmpty();
    }

    private void assertWriteIsRefused(Link link, int key, long address, int length, Slab target) {
        Slab from = rig.payload(length);
        postReceives(server, link.server(), rig.slab(8), 1, 8);
        client.post(() -> link.client().postWrite(1, from, 0, length, address, key, true));
        assertThat(server.completions.next().status()).isNotEqualTo(SUCCESS);
        server.drain(link.server());
        assertThat(target.memory().toArray(ValueLayout.JAVA_BYTE)).containsOnly(0);
    }

    /** Opens a key on the server and sends behind it, as a request and its answer would. */
    private Sink invite(Link link, Slab slab, long offset, int length) {
        signal(client, link.client(), server, link.server());
        int key = server.openKey(link.server(), slab, offset, length);
        signal(server, link.server(), client, link.client());
        return new Sink(key, server.call(() -> link.server().keyAddress(key)));
    }

    /** Returns the count of bytes placed. */
    private int revoke(Link link, Sink sink) {
        server.post(() -> link.server().revokeKey(77, sink.key()));
        Polled revoked = server.completions.next();
        assertSuccess(revoked, 77, CompletionQueue.OPCODE_KEY_REVOKED);
        return revoked.length();
    }

    private void signal(VerbsEnd sender, QueuePair from, VerbsEnd receiver, QueuePair to) {
        Slab slab = rig.slab(16);
        receiver.post(() -> to.postRecv(50, slab, 0, 8));
        sender.post(() -> from.postSend(51, slab, 8, 8, true));
        assertSuccess(receiver.completions.next(), 50, CompletionQueue.OPCODE_RECV);
        assertSuccess(sender.completions.next(), 51, CompletionQueue.OPCODE_SEND);
    }

    private static void postReceives(VerbsEnd end, QueuePair qp, Slab slab, int count, int length) {
        end.run(() -> {
            for (int i = 0; i < count; i++) {
                assertThat(qp.postRecv(i, slab, (long) i * length, length)).isZero();
            }
        });
    }

    private static void assertSuccess(Polled polled, long wrId, int opcode) {
        assertThat(polled).isEqualTo(new Polled(wrId, SUCCESS, opcode, polled.length(), polled.qpNumber()));
    }

    @Test
    final void postsBeyondWhatIsUsualAreCarriedOutInOrder() {
        Link link = connect(attributes -> attributes.usually(4, 1));
        Slab from = rig.payload(VerbsEnd.DEPTH * 100);
        Slab to = rig.slab(VerbsEnd.DEPTH * 100);
        Sink sink = invite(link, to, 0, VerbsEnd.DEPTH * 100);

        client.run(() -> {
            for (int i = 0; i < VerbsEnd.DEPTH; i++) {
                long at = i * 100L;
                boolean isLast = i == VerbsEnd.DEPTH - 1;
                assertThat(link.client().postWrite(i, from, at, 100, sink.address() + at, sink.key(), isLast))
                        .isZero();
            }
        });

        assertSuccess(client.completions.next(), VerbsEnd.DEPTH - 1, CompletionQueue.OPCODE_RDMA_WRITE);
        signal(client, link.client(), server, link.server());
        assertThat(to.memory().mismatch(from.memory())).isEqualTo(-1);
    }

    @Test
    final void aSendFromMemoryThatIsNewToTheDeviceKeepsItsPlace() {
        Link link = connect();
        Slab known = rig.payload(2000);
        postReceives(server, link.server(), rig.slab(4000), 2, 2000);

        client.run(() -> {
            assertThat(link.client().postSend(1, rig.unannouncedSlab(1999), 0, 1999, false))
                    .isZero();
            assertThat(link.client().postSend(2, known, 0, 2000, true)).isZero();
        });

        assertThat(server.completions.next(2)).extracting(Polled::length).containsExactly(1999, 2000);
    }
}
