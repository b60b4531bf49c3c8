package io.lnet.router.forward;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.Burst;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.router.errors.LndFailures;
import io.lnet.router.table.Ni;
import io.lnet.router.table.NiShare;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Where one start of an NI meets one loop. Each start has its own, so that an old token never reaches a new lane. */
public final class LanePort implements LaneHost {
    final LentMessages lent = new LentMessages();
    final LndFailures failures;

    private final RouterLoop loop;
    private final Ni ni;
    private final NiShare share;
    private @Nullable Lane lane;

    /** Its lane has closed, or would not. */
    boolean isOrphaned;

    public LanePort(RouterLoop loop, Ni ni, LndFailures failures) {
        this.failures = failures;
        this.loop = loop;
        this.ni = ni;
        this.share = ni.share(loop.events().index());
    }

    /** Null closes the port. */
    void use(@Nullable Lane current) {
        lane = current;
        share.lane(current);
    }

    Ni ni() {
        return ni;
    }

    NiShare share() {
        return share;
    }

    /** Null once it has closed. */
    @Nullable
    Lane lane() {
        return lane;
    }

    @Override
    public EventLoop loop() {
        return loop.events();
    }

    @Override
    public Message arrive(Nid neighbour, Header header, long token) throws ProtocolViolation {
        return take(blankArrival(header, token, false), neighbour);
    }

    @Override
    public Message arriveDirectGet(Nid neighbour, Header header, long token) throws ProtocolViolation {
        return take(blankArrival(header, token, true), neighbour);
    }

    @Override
    public int arriveBurst(Nid neighbour, MemorySegment memory, int offset, int bytes, int prefixBytes) {
        return isOrphaned ? 0 : loop.bursts.arrive(this, neighbour, memory, offset, bytes, prefixBytes);
    }

    @Override
    public @Nullable Message burstWritten(Burst burst, StreamSocket socket, int bytes) {
        Transit begun = ((BurstTransit) burst).written(socket, bytes);
        if (begun != null) {
            lent.add(begun);
        }
        return begun;
    }

    @Override
    public void landed(Message message) {
        if (lent.has((Transit) message)) {
            ((Transit) message).releaseBufferCredit();
        }
    }

    @Override
    public void received(Message message, int errno, HealthStatus status) {
        loop.inbound().received(lent.remove((Transit) message), errno, status);
    }

    @Override
    public void awaitsConnection(Message message) {
        Transit waiting = (Transit) message;
        if (lent.has(waiting) && !waiting.control) {
            waiting.sendLink().awaitsConnection(waiting);
        }
    }

    @Override
    public void sent(Message message, int errno, HealthStatus status) {
        loop.outbound().sent(lent.remove((Transit) message), errno, status);
    }

    @Override
    public void written(Message message, StreamSocket socket, int bytesBehind) {
        loop.outbound().written(lent.remove((Transit) message), socket, bytesBehind);
    }

    @Override
    public void sentAndFilled(Message directGet, int replyLength) {
        Transit message = (Transit) directGet;
        if (replyLength < 0 || replyLength > message.length()) {
            sent(message, Errno.EPROTO, HealthStatus.REMOTE_ERROR);
        } else {
            message.filledLength = replyLength;
            sent(message, 0, HealthStatus.OK);
        }
    }

    @Override
    public Runnable hold(Message held) {
        Transit message = (Transit) held;
        message.holds.incrementAndGet();
        AtomicBoolean released = new AtomicBoolean();
        return () -> {
            if (released.compareAndSet(false, true)) {
                message.home.events().execute(message.unhold);
            }
        };
    }

    @Override
    public void neighbourDown(Nid neighbour) {
        // When our own link is at fault, the report says nothing about the neighbour.
        if (lane != null && ni.isUsable()) {
            loop.inbound().neighbourDown(neighbour);
        }
    }

    @Override
    public void survived(Throwable bug) {
        failures.threw(bug, LndFailures.Remedy.HANDOVER);
    }

    private Transit take(Transit arrival, Nid neighbour) throws ProtocolViolation {
        if (!loop.inbound().arrive(arrival, neighbour).waiting) {
            lent.add(arrival);
        }
        return arrival;
    }

    private Transit blankArrival(Header header, long token, boolean directGet) throws ProtocolViolation {
        if (isOrphaned) {
            throw new ProtocolViolation("a message for an NI that has closed");
        }
        Transit message = loop.newMessage();
        message.header.copyFrom(header);
        message.port = this;
        message.token = token;
        message.directGet = directGet;
        return message;
    }
}
