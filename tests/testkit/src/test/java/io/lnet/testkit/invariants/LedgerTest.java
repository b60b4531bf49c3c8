package io.lnet.testkit.invariants;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.Completion;
import io.lnet.internal.endpoint.Endpoint;
import io.lnet.internal.endpoint.PortalHandler;
import io.lnet.internal.endpoint.Target;
import io.lnet.internal.host.RouterMemory;
import io.lnet.testkit.sim.RecycledMemory;
import io.lnet.testkit.sim.SimulatedNetwork;
import java.lang.foreign.ValueLayout;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The test plays the network between two parties, and gets one thing wrong each time. */
class LedgerTest {
    private static final Nid SENDER = Nid.parse("10.0.0.1@tcp");
    private static final Nid TARGET = Nid.parse("10.0.0.2@tcp");
    private static final int LENGTH = 100;

    private final RecycledMemory arenas = new RecycledMemory();
    private final RouterMemory memory = new RouterMemory(Runnable::run, arenas);
    private final Journal journal = new Journal(new SimulatedNetwork(1), null);
    private final Ledger ledger = new Ledger(1, journal, memory);
    private final Wire wire = new Wire();
    private final Ledger.Party sender = ledger.join(List.of(SENDER), wire);
    private final Ledger.Party target = ledger.join(List.of(TARGET), wire);

    @AfterEach
    void freeMemory() {
        arenas.close();
    }

    private void deliverTo(Ledger.Party party) {
        Buffer sink = party.match(wire.header);
        sink.memory().copyFrom(wire.payload.memory());
        party.completed(wire.header, sink, 0, LENGTH);
    }

    private void assertViolated(Invariant invariant) {
        assertThatThrownBy(journal::check).hasMessageStartingWith(invariant.name());
    }

    @Test
    void aMessageIsPerfectOnlyIfItArrivesOnceAndCompletes() {
        sender.send(Ledger.Kind.PUT, TARGET, LENGTH);
        deliverTo(target);
        assertThat(ledger.unfinished()).isPresent();
        wire.completion.completed(0, LENGTH);
        assertThat(ledger.unfinished()).isEmpty();
        assertThat(ledger.imperfectSince(0)).isEmpty();
        journal.check();

        target.match(wire.header);
        assertThat(ledger.imperfectSince(0).orElseThrow()).contains("arrived 2 times");
    }

    @Test
    void aSecondCompletionIsAViolation() {
        sender.send(Ledger.Kind.PUT, TARGET, LENGTH);
        wire.completion.completed(Errno.EIO, 0);
        wire.completion.completed(Errno.EIO, 0);
        assertViolated(Invariant.FINISHES_ONCE);
    }

    @Test
    void aDeliveryToAnotherNodeIsAViolation() {
        sender.send(Ledger.Kind.PUT, TARGET, LENGTH);
        deliverTo(sender);
        assertViolated(Invariant.RIGHT_PEER);
    }

    @Test
    void aPayloadThatIsReadAfterItsCompletionIsCorrupt() {
        sender.send(Ledger.Kind.PUT, TARGET, LENGTH);
        wire.completion.completed(Errno.EIO, 0);
        deliverTo(target);
        assertViolated(Invariant.INTACT);
    }

    @Test
    void aWriteAfterTheCompletionIsFound() {
        sender.send(Ledger.Kind.PUT, TARGET, LENGTH);
        wire.completion.completed(Errno.EIO, 0);
        wire.payload.memory().set(ValueLayout.JAVA_BYTE, 7, (byte) 0);
        ledger.checkForStrayWrites();
        assertViolated(Invariant.INTACT);
    }

    /** Keeps the last PUT. */
    private final class Wire implements Endpoint {
        private Header header;
        private Buffer payload;
        private Completion completion;

        @Override
        public RouterMemory memory() {
            return memory;
        }

        @Override
        public void put(Target to, long headerData, Buffer bytes, boolean acknowledged, Completion whenDone) {
            header = new Header()
                    .asPut(to.portal(), to.matchBits(), 0, headerData, bytes.length())
                    .source(SENDER);
            payload = bytes;
            completion = whenDone;
        }

        @Override
        public void get(Target from, Buffer sink, Completion whenDone) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean isSameNode(Nid one, Nid other) {
            return one.equals(other);
        }

        @Override
        public Runnable serve(int portal, PortalHandler handler) {
            return () -> {};
        }
    }
}
