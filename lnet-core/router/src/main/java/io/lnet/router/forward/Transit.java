package io.lnet.router.forward;

import io.lnet.api.Nid;
import io.lnet.api.io.Pipe;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.api.message.MessageType;
import io.lnet.router.path.Path;
import io.lnet.router.queue.Waiter;
import io.lnet.router.queue.Waiter.Precedence;
import io.lnet.router.table.Ni;
import io.lnet.router.table.PeerNi;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One message on its way through the node. It is made and ends on its home loop, and is sent on the loop that owns its
 * next hop. One loop has it at a time, and it is its own task, so that crossing loops allocates nothing.
 */
public final class Transit extends Waiter implements Message, Runnable {
    /** Lustre's lock callbacks, cancels and their replies. A late one gets a client evicted. */
    private static final int FIRST_LOCK_PORTAL = 15;

    private static final int LAST_LOCK_PORTAL = 18;

    /** Far above any lock message, so that bulk cannot pose as one. */
    private static final int MAX_LOCK_BYTES = 65_536;

    /** What happens to it next. */
    enum Step {
        SORT,
        AWAIT_PACE,
        TAKE_BUFFER_CREDIT,
        TAKE_BUFFER,
        REQUEST_BUFFER,
        RESUME,
        TAKE_PEER_CREDIT,
        TAKE_NI_CREDIT,
        TRANSMIT,
        CONCLUDE_SEND,
        REROUTE,
        RETURN_BUFFER,
        RECYCLE
    }

    /** Local code that lent the message its memory. */
    public interface Owner {
        /** The message has ended and its memory is free. Called once, on its home loop. */
        void released(Transit message);
    }

    final Header header = new Header();
    final Path path = new Path();
    final RouterLoop home;

    /** How many holds keep its memory from being reused. */
    final AtomicInteger holds = new AtomicInteger();

    /** Ends one hold. It runs on the home loop. */
    final Runnable unhold;

    RouterLoop at;
    Step step = Step.TAKE_BUFFER;
    boolean ended;

    @Nullable
    Owner owner;

    @Nullable
    LanePort port;

    @Nullable
    PeerNi sender;

    long token;
    boolean waiting;
    boolean discarded;
    boolean directGet;
    boolean forwarded;
    boolean hasBufferCredit;
    boolean hasPeerCredit;
    boolean hasNiCredit;

    /** It is a ping, a push or an answer to one, and so needs no credit. */
    boolean control;

    /** It counts among its link's sends in progress. */
    boolean begun;

    /** It was dropped to free a stalled link's buffers. */
    boolean shed;

    boolean observed;

    @Nullable
    Link link;

    @Nullable
    Transit earlierOnLink;

    @Nullable
    Transit laterOnLink;

    /** Null unless a lane has it. */
    @Nullable
    LentMessages lender;

    @Nullable
    Transit lentEarlier;

    @Nullable
    Transit lentLater;

    /** Null if its buffer was handed out while the pool had plenty. */
    @Nullable
    DestinationShare share;

    @Nullable
    NetReserve reserve;

    @Nullable
    SenderPacing pacing;

    @Nullable
    BufferPool pool;

    @Nullable
    PoolBuffer buffer;

    /** It goes back to the home loop's pool with the buffer, even if the payload has left it. */
    @Nullable
    Pipe borrowedPipe;

    private boolean piped;

    Slab slab = Slab.EMPTY;
    long offset;
    int length;

    boolean sending;
    int resends;
    long attemptStartNs;
    long arrivedNs;
    long admittedNs;
    long queuedNs;
    int errno;
    HealthStatus status = HealthStatus.OK;
    int filledLength;

    /** A {@link WatchedSocket} counts it, once it is acknowledged. */
    boolean inSocket;

    /** Where its last byte is in that socket's stream, while it is kept. */
    long endsAt;

    Transit(RouterLoop home) {
        this.home = home;
        this.at = home;
        unhold = () -> home.unhold(this);
    }

    void reset() {
        at = home;
        ended = false;
        owner = null;
        port = null;
        sender = null;
        waiting = false;
        discarded = false;
        directGet = false;
        forwarded = false;
        control = false;
        shed = false;
        observed = false;
        share = null;
        reserve = null;
        pacing = null;
        pool = null;
        buffer = null;
        borrowedPipe = null;
        piped = false;
        sending = false;
        inSocket = false;
        resends = 0;
        errno = 0;
        status = HealthStatus.OK;
        filledLength = -1;
        place(Slab.EMPTY, 0, 0);
    }

    void place(Slab memory, long start, int bytes) {
        slab = memory;
        offset = start;
        length = bytes;
    }

    /** The other message now returns the buffer and the pipe when it ends. */
    void handBufferTo(Transit other) {
        other.header.copyFrom(header);
        other.pool = pool;
        other.buffer = buffer;
        other.share = share;
        other.reserve = reserve;
        other.borrowedPipe = borrowedPipe;
        pool = null;
        buffer = null;
        share = null;
        reserve = null;
        borrowedPipe = null;
    }

    /** Gives it local memory to fill, to send, or (a GET) to take the reply. */
    public void lend(Owner lender, Slab memory, long start, int bytes) {
        owner = lender;
        place(memory, start, bytes);
    }

    /** Marks an own message as LNet's own: a ping, a push, or an answer to one. */
    public void control(boolean isControl) {
        control = isControl;
    }

    public Path path() {
        return path;
    }

    public RouterLoop home() {
        return home;
    }

    /** How it ended; 0 for success. */
    public int errno() {
        return errno;
    }

    /** The length of the reply that an RDMA LND wrote straight into this GET's memory, or -1. */
    public int filledLength() {
        return filledLength;
    }

    public Ni arrivalNi() {
        return port().ni();
    }

    public PeerNi sender() {
        return Objects.requireNonNull(sender);
    }

    LanePort port() {
        return Objects.requireNonNull(port);
    }

    BufferPool pool() {
        return Objects.requireNonNull(pool);
    }

    SendLink sendLink() {
        return (SendLink) Objects.requireNonNull(link);
    }

    /** A payload that is in a pipe cannot be looked at. */
    int readableBytes() {
        return piped ? 0 : header.payloadLength();
    }

    boolean isBulk() {
        return precedence() == Precedence.BULK;
    }

    void countDropAtArrival() {
        port().share().traffic().dropped(header.type());
        sender().traffic().dropped(header.type());
    }

    void releaseBufferCredit() {
        if (hasBufferCredit) {
            hasBufferCredit = false;
            sender().bufferCredits().giveBack();
        }
    }

    @Override
    public void run() {
        at.advance(this);
    }

    @Override
    public void granted() {
        at.schedule(this);
    }

    @Override
    public Precedence precedence() {
        int bytes = header.payloadLength();
        if (header.type() == MessageType.PUT
                && header.portal() >= FIRST_LOCK_PORTAL
                && header.portal() <= LAST_LOCK_PORTAL
                && bytes <= MAX_LOCK_BYTES) {
            return Precedence.LOCK;
        }
        return bytes <= BufferSize.SMALL.bytes ? Precedence.SMALL : Precedence.BULK;
    }

    @Override
    public long flow() {
        return header.source().digest();
    }

    @Override
    public int wireBytes() {
        return Header.BYTES + header.payloadLength();
    }

    @Override
    public Header header() {
        return header;
    }

    @Override
    public Nid neighbour() {
        return sending ? path.nextHop().nid() : sender().nid();
    }

    @Override
    public Slab slab() {
        return slab;
    }

    @Override
    public long offset() {
        return offset;
    }

    @Override
    public int length() {
        return sending && !directGet ? header.payloadLength() : length;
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

    @Override
    public int scrub() {
        return buffer == null ? Message.super.scrub() : buffer.scrubFor(sender().nid(), length);
    }

    @Override
    public @Nullable Pipe pipe() {
        return piped ? borrowedPipe : null;
    }

    @Override
    public void preferPipe() {
        if (forwarded && borrowedPipe == null) {
            borrowedPipe = home.pipes.takeFor(this);
            piped = borrowedPipe != null;
        }
    }

    @Override
    public void leavePipe() {
        Pipe pipe = pipe();
        if (pipe != null) {
            Objects.checkFromIndexSize(0, pipe.size(), length);
            pipe.moveTo(slab.memory(), offset);
            piped = false;
        }
    }
}
