package io.lnet.router.platform;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.IpText;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Listener;
import io.lnet.api.io.Pipe;
import io.lnet.api.io.Sockets;
import io.lnet.api.io.StreamSocket;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Opens sockets, and remembers their descriptors so that none outlives the platform. */
final class NativeSockets implements Sockets {
    /** At the kernel's 4 MiB, the sockets of some hundred dead nodes use up the memory that all of the host's TCP shares. */
    private static final int MAX_UNSENT_BYTES = 512 * 1024;

    private final Set<Integer> open = ConcurrentHashMap.newKeySet();
    private final Set<SocketOption> refusedOptions = ConcurrentHashMap.newKeySet();
    private final Path kernelLnet;

    /** @param modules the directory that lists the kernel's loaded modules */
    NativeSockets(Path modules) {
        kernelLnet = modules.resolve("lnet");
    }

    @Override
    public Listener listen(EventLoop loop, InetSocketAddress address, int backlog, Consumer<StreamSocket> acceptor)
            throws ErrnoException {
        NativeLoop owner = (NativeLoop) loop;
        owner.checkInLoop();
        Syscalls syscalls = Syscalls.current();
        int fd = openSocket(syscalls, address);
        check(fd, syscalls.bind(fd, address), "bind", address);
        check(fd, syscalls.listen(fd, backlog), "listen on", address);
        return new NativeListener(this, owner, fd, syscalls.localAddress(fd, address), acceptor);
    }

    @Override
    public StreamSocket connect(InetSocketAddress local, InetSocketAddress remote) throws ErrnoException {
        if (local.getAddress() instanceof Inet6Address != remote.getAddress() instanceof Inet6Address) {
            throw new ErrnoException(
                    "connect from " + IpText.of(local) + " to " + IpText.of(remote), Errno.EAFNOSUPPORT);
        }
        Syscalls syscalls = Syscalls.current();
        int fd = openSocket(syscalls, local);
        if (local.getPort() == 0) {
            // Picking the port at the connect lets connections to different peers share it.
            check(fd, syscalls.set(fd, SocketOption.IP_BIND_ADDRESS_NO_PORT, 1), "set up", local);
        }
        check(fd, syscalls.bind(fd, local), "bind", local);
        int result = syscalls.connect(fd, remote);
        if (result == -Errno.EADDRNOTAVAIL || result == -Errno.EADDRINUSE) {
            check(fd, result, "connect from " + IpText.of(local) + " to", remote);
        }
        // After any other failure the descriptor reports a hang-up, which brings this error to the handler.
        int errno = result == -Errno.EINPROGRESS ? 0 : -result;
        return new NativeSocket(this, fd, syscalls.localAddress(fd, local), remote, errno);
    }

    @Override
    public Pipe openPipe() throws ErrnoException {
        if (mayBeLentPages()) {
            throw new ErrnoException("open a pipe while the kernel's LNet is loaded", Errno.EBUSY);
        }
        return NativePipe.open(this);
    }

    /**
     * Kernel LNet sends pages that it reuses once we acknowledge them. If it runs in our own kernel, as it may for another
     * network namespace, a pipe would hold those very pages.
     */
    boolean mayBeLentPages() {
        return Files.exists(kernelLnet);
    }

    int track(int fd) {
        open.add(fd);
        return fd;
    }

    void close(int fd) {
        if (open.remove(fd)) {
            Syscalls.current().close(fd);
        }
    }

    /** Only once the loops have stopped. */
    void closeAll() {
        Syscalls syscalls = Syscalls.current();
        open.forEach(syscalls::close);
        open.clear();
    }

    boolean isFirstRefusalOf(SocketOption option) {
        return refusedOptions.add(option);
    }

    private int openSocket(Syscalls syscalls, InetSocketAddress local) throws ErrnoException {
        boolean ipv6 = local.getAddress() instanceof Inet6Address;
        int fd = syscalls.socket(ipv6 ? Libc.AF_INET6 : Libc.AF_INET);
        if (fd < 0) {
            throw new ErrnoException("open a socket for " + IpText.of(local), -fd);
        }
        track(fd);
        check(fd, syscalls.set(fd, SocketOption.SO_REUSEADDR, 1), "set up", local);
        check(fd, syscalls.set(fd, SocketOption.TCP_NODELAY, 1), "set up", local);
        check(fd, syscalls.set(fd, SocketOption.TCP_NOTSENT_LOWAT, MAX_UNSENT_BYTES), "set up", local);
        if (ipv6) {
            check(fd, syscalls.set(fd, SocketOption.IPV6_V6ONLY, 1), "set up", local);
        }
        return fd;
    }

    private void check(int fd, int result, String action, InetSocketAddress address) throws ErrnoException {
        if (result < 0) {
            close(fd);
            throw new ErrnoException(action + " " + IpText.of(address), -result);
        }
    }
}
