package io.lnet.router.discovery;

import io.lnet.api.Errno;
import io.lnet.api.LogLimiter;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.io.EventLoop;
import io.lnet.api.message.Header;
import io.lnet.api.message.MessageType;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.internal.admin.PingInfo;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.Completion;
import io.lnet.internal.endpoint.PortalHandler;
import io.lnet.internal.endpoint.Target;
import io.lnet.router.local.LocalEndpoint;
import io.lnet.router.table.Ni;
import io.lnet.router.table.Peer;
import io.lnet.router.table.PeerNi;
import io.lnet.router.table.Settings;
import io.lnet.router.table.Tables;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends and answers pings and pushes. Only the control loop may call, and every result is reported there. */
public final class Pings {
    /**
     * The most pushes, and the most recovery pings, in flight. It bounds their memory and sockets, and is high enough that
     * racks of dead peers do not keep the living waiting.
     */
    static final int MAX_UNASKED = 2048;

    private static final Logger LOG = LoggerFactory.getLogger(Pings.class);
    private static final long MATCH_BITS = 0x8000_0000_0000_0000L;

    /** Pushes that wait for the control loop. More are not acknowledged, so their senders try again. */
    private static final int MAX_UNREAD_PUSHES = 16_384;

    private final EventLoop control;
    private final Tables tables;
    private final LocalEndpoint endpoint;
    private final PingBuffers buffers;
    private final LogLimiter invalidLog = new LogLimiter();
    private final AtomicInteger unreadPushes = new AtomicInteger();
    private final WithdrawnRails withdrawn;
    private volatile PingInfo own;
    private volatile byte[] image;
    private int revision;
    private int discoveryOffRevision;
    private Set<Nid> down = Set.of();

    /** Hears how a ping ended. */
    public interface Answer {
        /** The information is null unless the error number is 0. */
        void answered(int errno, @Nullable PingInfo info);
    }

    public Pings(EventLoop control, Tables tables, LocalEndpoint endpoint) {
        this.control = control;
        this.tables = tables;
        this.endpoint = endpoint;
        this.withdrawn = new WithdrawnRails(tables);
        Settings settings = tables.settings();

        buffers = new PingBuffers(endpoint.memory(), PingCodec.bytesFor(maxEntries()));
        own = new PingInfo(true, settings.discovery(), tables.advertisesRouting(), 1, List.of());
        image = PingCodec.encode(own);
    }

    /** Starts to answer. The listener gets each push's source, and its content or null if that is invalid. */
    public void serve(BiConsumer<Nid, @Nullable PingInfo> onPush) {
        endpoint.serveReserved(new PortalHandler() {
            @Override
            public @Nullable Buffer match(Header request) {
                if (request.matchBits() != MATCH_BITS) {
                    return null;
                }
                if (request.type() == MessageType.GET) {
                    // Read first, so that a node is never taken to know what it was not told.
                    boolean routingOff = !own.routing();
                    PeerNi asker = tables.peers().find(request.source());
                    if (asker != null) {
                        asker.answeredPing(routingOff);
                    }
                    return buffers.takeForAnswer(imageFor(request));
                }
                return unreadPushes.get() < MAX_UNREAD_PUSHES ? buffers.take() : null;
            }

            @Override
            public void completed(Header request, Buffer buffer, int errno, int length) {
                if (request.type() == MessageType.PUT && errno == 0 && request.offset() == 0) {
                    Nid source = request.source().toNid();
                    byte[] pushed = copy(buffer, length);
                    unreadPushes.incrementAndGet();
                    control.execute(() -> {
                        unreadPushes.decrementAndGet();
                        boolean asksForCheck = Arrays.equals(pushed, PingCodec.checkRequest());
                        onPush.accept(source, asksForCheck ? null : decode(source, pushed));
                    });
                }
                buffers.giveBack(buffer);
            }
        });
    }

    /** Rebuilds what this node says of itself, and returns whether that changed. */
    public boolean refresh() {
        withdrawn.reviewAll();
        List<PingInfo.Ni> nis = tables.topology().nis().stream()
                .sorted(Comparator.comparing(ni -> !isPrimary(ni)))
                .map(ni -> new PingInfo.Ni(ni.nid(), ni.isUsable()))
                .toList();
        buffers.growTo(PingCodec.bytesFor(maxEntries()));
        boolean discovery = tables.settings().discovery();
        boolean routing = tables.advertisesRouting();
        boolean isNews = !Set.copyOf(nis).equals(Set.copyOf(own.nis())) || routing != own.routing();
        if (!isNews && discovery == own.discovery()) {
            return false;
        }
        // As in Lustre, peers are told that discovery has gone off, and find out by themselves that it is on.
        if (own.discovery() && !discovery) {
            discoveryOffRevision = ++revision;
        } else if (isNews) {
            revision++;
        }
        down = nis.stream().filter(ni -> !ni.up()).map(PingInfo.Ni::nid).collect(Collectors.toUnmodifiableSet());
        publish(discovery, routing, nis);
        return true;
    }

    /** Leaves those rails out of what the node is told from now on. */
    void withdraw(Peer node, Set<Nid> rails) {
        if (rails.isEmpty()) {
            return;
        }
        withdrawn.withdraw(node, rails);
        Nid primary = own.nis().getFirst().nid();
        // The successor stays first. If the old primary came back as such, Lustre would move its routes to a new
        // record.
        Nid first = rails.contains(primary) ? heirOf(primary) : primary;
        publish(
                own.discovery(),
                own.routing(),
                own.nis().stream()
                        .sorted(Comparator.comparing(ni -> !ni.nid().equals(first)))
                        .toList());
    }

    private Nid heirOf(Nid primary) {
        return own.nis().stream()
                .filter(ni -> ni.up() && WithdrawnRails.areAlike(ni.nid(), primary))
                .map(PingInfo.Ni::nid)
                .findFirst()
                .orElse(primary);
    }

    /** Lustre takes a push over data that it has not yet read only if the number is higher. */
    void raiseSequence() {
        publish(own.discovery(), own.routing(), own.nis());
    }

    private void publish(boolean discovery, boolean routing, List<PingInfo.Ni> nis) {
        PingInfo next = new PingInfo(true, discovery, routing, own.sequence() + 1, nis);
        byte[] rebuilt = PingCodec.encode(next);
        buffers.growTo(rebuilt.length);
        image = rebuilt;
        own = next;
    }

    private byte[] imageFor(Header ping) {
        Set<Nid> leftOut = withdrawn.fromNodeOf(ping.source());
        // An answer without the NID that was asked would seem to come from another node.
        return imageWithout(
                leftOut.isEmpty() || leftOut.contains(ping.destination().toNid()) ? Set.of() : leftOut);
    }

    private byte[] imageWithout(Set<Nid> leftOut) {
        if (leftOut.isEmpty()) {
            return image;
        }
        PingInfo all = own;
        List<PingInfo.Ni> listed =
                all.nis().stream().filter(ni -> !leftOut.contains(ni.nid())).toList();
        return PingCodec.encode(new PingInfo(true, all.discovery(), all.routing(), all.sequence(), listed));
    }

    /** Peers know a node by the first NID that it lists, so that stays first while it exists. */
    private boolean isPrimary(Ni ni) {
        return !own.nis().isEmpty() && own.nis().getFirst().nid().equals(ni.nid());
    }

    WithdrawnRails withdrawn() {
        return withdrawn;
    }

    /** Rises whenever every peer needs a push. */
    int revision() {
        return revision;
    }

    /** The revision in which discovery last went off. */
    int discoveryOffRevision() {
        return discoveryOffRevision;
    }

    boolean routing() {
        return own.routing();
    }

    /** The NIDs that are listed as DOWN, where they are listed. */
    Set<Nid> down() {
        return down;
    }

    /** Pings a node by any of its rails. */
    public void ping(Nid target, Answer answer) {
        withSink(answer, sink -> endpoint.get(targetOf(target), sink, reporting(target, sink, answer)));
    }

    /** Pings exactly that NID, from the given NI or any. It is resent like any other message. */
    public void pingExactly(Nid target, @Nullable Ni source, Answer answer) {
        withSink(answer, sink -> endpoint.ping(targetOf(target), source, sink, reporting(target, sink, answer)));
    }

    /** Like {@link #pingExactly}, but it is never resent. */
    public void probe(Nid target, @Nullable Ni source, Answer answer) {
        probe(target, source, LocalEndpoint.FULL_PATIENCE, answer);
    }

    void probe(Nid target, @Nullable Ni source, long patienceNs, Answer answer) {
        withSink(
                answer,
                sink -> endpoint.probe(targetOf(target), source, patienceNs, sink, reporting(target, sink, answer)));
    }

    private void withSink(Answer answer, Consumer<Buffer> send) {
        Buffer sink = buffers.take();
        if (sink == null) {
            control.execute(() -> answer.answered(Errno.ENOMEM, null));
        } else {
            send.accept(sink);
        }
    }

    /** From a given NID it goes to exactly the target; from {@link Nid#ANY}, by any rails. */
    void push(Nid source, Nid target, Set<Nid> leftOut, IntConsumer onErrno) {
        put(source, target, imageWithout(leftOut), onErrno);
    }

    /** Has the node ping that NID of this one. */
    void requestCheck(Nid source, Nid target, IntConsumer onErrno) {
        put(source, target, PingCodec.checkRequest(), onErrno);
    }

    private void put(Nid source, Nid target, byte[] content, IntConsumer onErrno) {
        Buffer payload = buffers.takeWith(content);
        if (payload == null) {
            control.execute(() -> onErrno.accept(Errno.ENOMEM));
            return;
        }
        endpoint.put(new Target(target, 0, MATCH_BITS, 0, source), 0, payload, true, (errno, length) -> {
            buffers.giveBack(payload);
            control.execute(() -> onErrno.accept(errno));
        });
    }

    private int maxEntries() {
        return Math.max(
                tables.settings().global().get(GlobalKey.MAX_INTERFACES),
                tables.config().nis().size() + 1);
    }

    private Completion reporting(Nid target, Buffer sink, Answer answer) {
        return (errno, length) -> {
            byte[] reply = copy(sink, length);
            buffers.giveBack(sink);
            control.execute(() -> {
                PingInfo info = errno == 0 ? decode(target, reply) : null;
                answer.answered(errno == 0 && info == null ? Errno.EPROTO : errno, info);
            });
        };
    }

    private @Nullable PingInfo decode(Nid source, byte[] bytes) {
        try {
            return PingCodec.decode(ByteBuffer.wrap(bytes), maxEntries());
        } catch (ProtocolViolation violation) {
            if (invalidLog.allows(control.nowNs())) {
                LOG.warn("{} sent {}{}", source, violation.getMessage(), invalidLog.suppressedNote());
            }
            return null;
        }
    }

    private static byte[] copy(Buffer buffer, int length) {
        return buffer.memory().asSlice(0, length).toArray(ValueLayout.JAVA_BYTE);
    }

    private static Target targetOf(Nid nid) {
        return new Target(nid, 0, MATCH_BITS, 0);
    }
}
