package io.lnet.testkit.traffic;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Platform;
import io.lnet.api.io.Timer;
import io.lnet.api.memory.Memory;
import io.lnet.api.message.Header;
import io.lnet.api.message.MessageType;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.Completion;
import io.lnet.internal.endpoint.Endpoint;
import io.lnet.internal.endpoint.PortalHandler;
import io.lnet.internal.endpoint.Target;
import java.lang.foreign.MemorySegment;

/** Joins a client to a server with a millisecond between them, and mistreats the fifth message. */
final class FaultyEndpoint implements Endpoint {
    enum Mishap {
        NONE,
        FLIP_LAST_BIT,
        SWAP_PAGES,
        LEAVE_STALE,
        TRUNCATE,
        LOSE,
        DELIVER_TWICE,
        COMPLETE_TWICE
    }

    private static final int VICTIM = 4;
    private static final int PAGE = 4096;

    private final Platform platform;
    private final EventLoop loop;
    private PortalHandler handler;
    private int inFlight;
    int mostInFlight;
    Mishap mishap = Mishap.NONE;

    FaultyEndpoint(Platform platform) {
        this.platform = platform;
        loop = platform.control();
    }

    @Override
    public Memory memory() {
        return platform.memory();
    }

    @Override
    public boolean isSameNode(Nid one, Nid other) {
        return one.equals(other);
    }

    @Override
    public void put(Target target, long headerData, Buffer payload, boolean acknowledged, Completion completion) {
        send(
                new Header().asPut(target.portal(), target.matchBits(), 0, headerData, payload.length()),
                payload,
                completion);
    }

    @Override
    public void get(Target target, Buffer sink, Completion completion) {
        send(new Header().asGet(target.portal(), target.matchBits(), 0, sink.length()), sink, completion);
    }

    @Override
    public Runnable serve(int portal, PortalHandler portalHandler) {
        handler = portalHandler;
        return () -> handler = null;
    }

    private void send(Header header, Buffer local, Completion completion) {
        mostInFlight = Math.max(mostInFlight, ++inFlight);
        Mishap fate = Tag.sequence(header.matchBits()) == VICTIM ? mishap : Mishap.NONE;
        Timer arrival = loop.newTimer(() -> {
            inFlight--;
            if (fate == Mishap.LOSE || handler == null) {
                completion.completed(Errno.ETIMEDOUT, 0);
                return;
            }
            int length = deliver(header, local, fate);
            if (fate == Mishap.DELIVER_TWICE) {
                deliver(header, local, fate);
            }
            completion.completed(0, length);
            if (fate == Mishap.COMPLETE_TWICE) {
                completion.completed(0, length);
            }
        });
        loop.execute(() -> arrival.scheduleAt(loop.nowNs() + 1_000_000));
    }

    private int deliver(Header header, Buffer local, Mishap fate) {
        Buffer remote = handler.match(header);
        boolean get = header.type() == MessageType.GET;
        MemorySegment from = (get ? remote : local).memory();
        MemorySegment to = (get ? local : remote).memory();
        int length = local.length() - (fate == Mishap.TRUNCATE ? 1 : 0);
        if (fate != Mishap.LEAVE_STALE) {
            MemorySegment.copy(from, 0, to, 0, length);
        }
        if (fate == Mishap.FLIP_LAST_BIT) {
            to.set(JAVA_BYTE, length - 1, (byte) (to.get(JAVA_BYTE, length - 1) ^ 1));
        } else if (fate == Mishap.SWAP_PAGES) {
            MemorySegment.copy(from, 0, to, PAGE, PAGE);
            MemorySegment.copy(from, PAGE, to, 0, PAGE);
        }
        handler.completed(header, remote, 0, length);
        return length;
    }
}
