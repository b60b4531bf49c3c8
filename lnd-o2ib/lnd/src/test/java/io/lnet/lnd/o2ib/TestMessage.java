package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.testkit.support.Bytes;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;

/** A message as the router would hand it over, which remembers how it ended. */
final class TestMessage implements Message {
    final Header header;
    final Nid neighbour;
    Slab slab = Slab.EMPTY;
    int length;
    boolean directGet;
    boolean waiting;
    boolean discarded;
    long token;
    int ends;
    int errno;
    HealthStatus status;
    int replyLength = -1;
    int holds;
    long endedNs;

    /** The payload starts inside its slab, so that a forgotten offset shows. */
    static final int OFFSET = 24;

    TestMessage(Header header, Nid neighbour) {
        this.header = header;
        this.neighbour = neighbour;
    }

    byte[] payload() {
        return length == 0 ? new byte[0] : slab.memory().asSlice(OFFSET, length).toArray(ValueLayout.JAVA_BYTE);
    }

    void fill(int bytes) {
        MemorySegment.copy(Bytes.pattern(bytes), 0, slab.memory(), ValueLayout.JAVA_BYTE, OFFSET, bytes);
    }

    void assertEnded(int expectedErrno, HealthStatus expectedStatus) {
        assertThat(List.<Object>of(ends, errno, String.valueOf(status)))
                .as("ends, error and status of the %s", header)
                .containsExactly(1, expectedErrno, expectedStatus.toString());
    }

    void assertOk() {
        assertEnded(0, HealthStatus.OK);
    }

    void assertHolds(int bytes) {
        assertOk();
        assertThat(Arrays.mismatch(payload(), Bytes.pattern(bytes)))
                .as("first wrong byte")
                .isEqualTo(-1);
    }

    private void checkLive() {
        assertThat(ends).as("the LND touched a message that had ended").isZero();
    }

    @Override
    public Header header() {
        checkLive();
        return header;
    }

    @Override
    public Nid neighbour() {
        checkLive();
        return neighbour;
    }

    @Override
    public Slab slab() {
        checkLive();
        return slab;
    }

    @Override
    public long offset() {
        return OFFSET;
    }

    @Override
    public int length() {
        checkLive();
        return length;
    }

    @Override
    public boolean isDirectGet() {
        return directGet;
    }

    @Override
    public boolean isWaiting() {
        return waiting;
    }

    @Override
    public boolean isDiscarded() {
        return discarded;
    }

    @Override
    public long token() {
        return token;
    }
}
