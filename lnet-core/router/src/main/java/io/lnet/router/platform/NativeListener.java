package io.lnet.router.platform;

import io.lnet.api.Errno;
import io.lnet.api.IpText;
import io.lnet.api.LogLimiter;
import io.lnet.api.io.Listener;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.io.Timer;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A listening descriptor. When it cannot accept, it rests, and callers wait in the backlog. */
final class NativeListener implements Listener {
    private static final Logger LOG = LoggerFactory.getLogger(NativeListener.class);
    private static final int ACCEPTS_PER_TURN = 64;
    private static final long REST_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private final NativeSockets owner;
    private final NativeLoop loop;
    private final int fd;
    private final InetSocketAddress address;
    private final Timer rest;
    private final LogLimiter logLimiter = new LogLimiter();
    private @Nullable Consumer<StreamSocket> acceptor;
    private Arrivals arrivals;
    private boolean closed;

    NativeListener(
            NativeSockets owner, NativeLoop loop, int fd, InetSocketAddress address, Consumer<StreamSocket> acceptor) {
        this.owner = owner;
        this.loop = loop;
        this.fd = fd;
        this.address = address;
        this.acceptor = acceptor;
        rest = loop.newTimer(() -> arrivals = new Arrivals());
        arrivals = new Arrivals();
    }

    @Override
    public InetSocketAddress address() {
        return address;
    }

    @Override
    public void acceptor(Consumer<StreamSocket> replacement) {
        loop.checkInLoop();
        if (acceptor == null && !closed) {
            arrivals = new Arrivals();
        }
        acceptor = replacement;
    }

    @Override
    public void pause() {
        arrivals.cancel();
        rest.cancel();
        acceptor = null;
    }

    @Override
    public void close() {
        arrivals.cancel();
        rest.cancel();
        if (!closed) {
            closed = true;
            owner.close(fd);
        }
    }

    private void acceptSome() {
        Syscalls syscalls = Syscalls.current();
        for (int i = 0; i < ACCEPTS_PER_TURN && !closed && acceptor != null; i++) {
            int accepted = syscalls.accept(fd);
            if (accepted >= 0) {
                // It inherits TCP_NODELAY and SO_REUSEADDR from the listener.
                InetSocketAddress remote = syscalls.lastAddress();
                InetSocketAddress local =
                        address.getAddress().isAnyLocalAddress() ? syscalls.localAddress(accepted, address) : address;
                acceptor.accept(new NativeSocket(owner, owner.track(accepted), local, remote, 0));
            } else if (accepted == -Errno.EAGAIN) {
                return;
            } else if (accepted != -Errno.ECONNABORTED && accepted != -Errno.EINTR) {
                restAfter(-accepted);
                return;
            }
        }
    }

    private void restAfter(int errno) {
        if (closed) {
            return;
        }
        arrivals.cancel();
        rest.scheduleAt(loop.nowNs() + REST_NS);
        if (logLimiter.allows(loop.nowNs())) {
            LOG.warn(
                    "Cannot accept on {}: {}{}{}",
                    IpText.of(address),
                    Errno.describe(errno),
                    errno == Errno.EMFILE ? "; raise the limit (ulimit -n, or LimitNOFILE)" : "",
                    logLimiter.suppressedNote());
        }
    }

    private final class Arrivals extends Interest {
        Arrivals() {
            super(NativeListener.this.loop, fd);
            want(READ, true);
        }

        @Override
        void onEvents(int events) {
            acceptSome();
        }

        @Override
        void onUnwatchable() {
            restAfter(Errno.ENOMEM);
        }
    }
}
