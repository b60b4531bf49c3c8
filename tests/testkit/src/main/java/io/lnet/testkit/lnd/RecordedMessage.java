package io.lnet.testkit.lnd;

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
import org.jspecify.annotations.Nullable;

/** A message as the router would hand it over, which remembers how it ended. */
public final class RecordedMessage implements Message {
    public final Header header;
    public final Nid neighbour;
    public Slab slab = Slab.EMPTY;
    public int length;
    public boolean directGet;
    boolean isArrival;
    public boolean waiting;
    public boolean discarded;
    public long token;
    public int ends;
    public int errno;
    public @Nullable HealthStatus status;
    public int replyLength = -1;
    public int holds;
    public long endedNs;

    /** The payload starts inside its slab, so that a forgotten offset shows. */
    public static final int OFFSET = 24;

    public RecordedMessage(Header header, Nid neighbour) {
        this.header = header;
        this.neighbour = neighbour;
    }

    public byte[] payload() {
        return length == 0 ? new byte[0] : slab.memory().asSlice(OFFSET, length).toArray(ValueLayout.JAVA_BYTE);
    }

    public void fill(int bytes) {
        MemorySegment.copy(Bytes.pattern(bytes), 0, slab.memory(), ValueLayout.JAVA_BYTE, OFFSET, bytes);
    }

    public void assertEnded(int expectedErrno, HealthStatus expectedStatus) {
        assertThat(List.<Object>of(ends, errno, String.valueOf(status)))
                .as("ends, error and status of the %s", header)
                .containsExactly(1, expectedErrno, expectedStatus.toString());
    }

    public void assertOk() {
        assertEnded(0, HealthStatus.OK);
    }

    public void assertHolds(int bytes) {
        assertOk();
        assertThat(Arrays.mismatch(payload(), Bytes.pattern(bytes)))
                .as("first wrong byte")
                .isEqualTo(-1);
    }

    /** Whether it ended well, and its memory holds as much of the payload as it has room for. */
    public boolean isIntact() {
        return status == HealthStatus.OK
                && Arrays.equals(payload(), Arrays.copyOf(Bytes.pattern(header.payloadLength()), length));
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
        assertThat(waiting)
                .as("the LND touched the memory of an arrival that waits")
                .isFalse();
        return slab;
    }

    @Override
    public long offset() {
        return OFFSET;
    }

    @Override
    public int length() {
        checkLive();
        return waiting ? 0 : length;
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
        return discarded || (length == 0 && header.payloadLength() > 0);
    }

    @Override
    public long token() {
        return token;
    }
}
