package io.lnet.lnd.o2ib.connect;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.lnd.o2ib.state.Tunables;
import io.lnet.verbs.CmId;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;

/**
 * Picks the ports from which one lane dials. An iWARP adapter cannot share them, so dials to dead nodes may use up the
 * privileged ones. A higher port then does, since peers take any unless they are told otherwise.
 */
final class SourcePorts {
    private static final int HIGHEST = 1023;
    private static final int LOWEST = 512;
    private static final long REST_NS = TimeUnit.SECONDS.toNanos(1);

    private final InetAddress source;
    private final int timeoutMs;
    private int port = HIGHEST;
    private long exhaustedUntilNs;

    SourcePorts(InetAddress source, int timeoutMs) {
        this.source = source;
        this.timeoutMs = timeoutMs;
    }

    /** Binds the id, and starts to resolve the target's address. */
    void resolve(CmId id, InetSocketAddress target, Tunables tunables, long nowNs) throws IOException {
        if (tunables.usePrivilegedPort() && nowNs >= exhaustedUntilNs) {
            int errno = resolveFromPrivilegedPort(id, target);
            if (errno == 0) {
                return;
            }
            if (errno == Errno.EADDRINUSE) {
                exhaustedUntilNs = nowNs + REST_NS;
            } else if (!tunables.trustHighPorts()) {
                throw new ErrnoException(
                        "bind a privileged source port (run with CAP_NET_BIND_SERVICE, or set use_privileged_port: 0)",
                        errno);
            }
        }
        id.resolveAddr(new InetSocketAddress(source, 0), target, timeoutMs);
    }

    /** The search starts where the last one ended. Returns 0, or why the last port was refused. */
    private int resolveFromPrivilegedPort(CmId id, InetSocketAddress target) throws IOException {
        int errno = Errno.EADDRINUSE;
        for (int tried = 0; tried <= HIGHEST - LOWEST && errno != Errno.EACCES; tried++) {
            try {
                id.resolveAddr(new InetSocketAddress(source, port), target, timeoutMs);
                return 0;
            } catch (ErrnoException e) {
                errno = e.errno();
                if (errno != Errno.EACCES && errno != Errno.EADDRINUSE && errno != Errno.EADDRNOTAVAIL) {
                    throw e;
                }
                port = port == LOWEST ? HIGHEST : port - 1;
            }
        }
        return errno;
    }
}
