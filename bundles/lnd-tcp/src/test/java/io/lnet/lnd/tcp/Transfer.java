package io.lnet.lnd.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.memory.Buffer;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.testkit.support.Bytes;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/** A message that remembers how the LND ended it. */
final class Transfer implements Message {
    private final Header header;
    private final Nid neighbour;
    private final Buffer buffer;
    private final long token;
    boolean waiting;
    int errno;
    HealthStatus status;

    Transfer(Header header, Nid neighbour, Buffer buffer, long token) {
        this.header = header;
        this.neighbour = neighbour;
        this.buffer = buffer;
        this.token = token;
    }

    void end(int endErrno, HealthStatus endStatus) {
        assertThat(status).as("an earlier end").isNull();
        assertThat(waiting).as("waiting").isFalse();
        assertThat(endErrno == 0).isEqualTo(endStatus == HealthStatus.OK);
        errno = endErrno;
        status = endStatus;
    }

    boolean isIntact() {
        return status == HealthStatus.OK
                && Arrays.equals(
                        buffer.memory().toArray(ValueLayout.JAVA_BYTE),
                        Arrays.copyOf(Bytes.pattern(header.payloadLength()), length()));
    }

    @Override
    public Header header() {
        return header;
    }

    @Override
    public Nid neighbour() {
        return neighbour;
    }

    @Override
    public Slab slab() {
        assertThat(waiting || status != null).as("memory that is not lent").isFalse();
        return buffer.slab();
    }

    @Override
    public long offset() {
        return buffer.offset();
    }

    @Override
    public int length() {
        return waiting ? 0 : buffer.length();
    }

    @Override
    public boolean isDirectGet() {
        return false;
    }

    @Override
    public boolean isWaiting() {
        return waiting;
    }

    @Override
    public boolean isDiscarded() {
        return length() == 0 && header.payloadLength() > 0;
    }

    @Override
    public long token() {
        return token;
    }
}
