package io.lnet.testkit.sim;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.IpText;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Listener;
import io.lnet.api.io.Pipe;
import io.lnet.api.io.Sockets;
import io.lnet.api.io.StreamSocket;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One host's TCP: it binds, listens and dials by Linux's rules for sockets with SO_REUSEADDR. */
final class SimulatedSockets implements Sockets {
    private static final int FIRST_UNPRIVILEGED_PORT = 1024;
    private static final int FIRST_EPHEMERAL_PORT = 32_768;
    private static final int EPHEMERAL_PORTS = 28_000;
    private static final long CONNECT_TIMEOUT_NS = TimeUnit.SECONDS.toNanos(127);

    private final Fabric fabric;
    private final SimulatedInterfaces interfaces;
    private boolean privileged = true;
    private int portsPicked;
    private int openSockets;
    private int acceptedConnections;

    SimulatedSockets(Fabric fabric, SimulatedInterfaces interfaces) {
        this.fabric = fabric;
        this.interfaces = interfaces;
    }

    @Override
    public Listener listen(EventLoop loop, InetSocketAddress address, int backlog, Consumer<StreamSocket> acceptor)
            throws ErrnoException {
        SimulatedLoop owner = (SimulatedLoop) loop;
        owner.checkInLoop("listen");
        SimulatedListener listener = new SimulatedListener(fabric, this, owner, bind(address, address), acceptor);
        fabric.add(listener);
        return listener;
    }

    @Override
    public Pipe openPipe() {
        return new SimulatedPipe();
    }

    @Override
    public StreamSocket connect(InetSocketAddress local, InetSocketAddress remote) throws ErrnoException {
        InetSocketAddress source = bind(
                local.getAddress().isAnyLocalAddress()
                        ? new InetSocketAddress(interfaces.sourceFor(remote.getAddress()), local.getPort())
                        : local,
                remote);
        String action = "connect from " + IpText.of(source) + " to " + IpText.of(remote);
        if (source.getAddress() instanceof Inet6Address != remote.getAddress() instanceof Inet6Address) {
            throw new ErrnoException(action, Errno.EAFNOSUPPORT);
        }
        if (fabric.isConnected(source, remote)) {
            throw new ErrnoException(action, Errno.EADDRNOTAVAIL);
        }
        SimulatedSocket socket = new SimulatedSocket(fabric, this, source, remote);
        fabric.add(socket);
        openSockets++;
        Scheduler scheduler = fabric.scheduler();
        Scheduler.Alarm timeout = scheduler.at(scheduler.nowNs() + CONNECT_TIMEOUT_NS, () -> {
            if (socket.isConnecting()) {
                socket.fail(Errno.ETIMEDOUT);
            }
        });
        scheduler.at(socket.arrivalNs(0), () -> knock(socket, timeout));
        return socket;
    }

    void privileged(boolean allowed) {
        privileged = allowed;
    }

    boolean owns(InetAddress address) {
        return interfaces.owns(address);
    }

    void noteAccepted() {
        acceptedConnections++;
        openSockets++;
    }

    void noteClosed() {
        openSockets--;
    }

    int openSockets() {
        return openSockets;
    }

    int acceptedConnections() {
        return acceptedConnections;
    }

    private void knock(SimulatedSocket socket, Scheduler.Alarm timeout) {
        Link target = fabric.link(socket.remoteAddress().getAddress());
        if (socket.isConnecting()) {
            if (!target.exists() && !target.isBlackHoled()) {
                socket.fail(Errno.EHOSTUNREACH);
            } else if (socket.isCutOff()) {
                fabric.stall(() -> knock(socket, timeout));
                return;
            } else {
                fabric.listenerFor(this, socket.remoteAddress())
                        .ifPresentOrElse(listener -> listener.admit(socket), () -> socket.fail(Errno.ECONNREFUSED));
            }
        }
        fabric.scheduler().cancel(timeout);
    }

    private InetSocketAddress bind(InetSocketAddress address, InetSocketAddress remote) throws ErrnoException {
        InetAddress ip = address.getAddress();
        String action = "bind " + IpText.of(address);
        if (!ip.isAnyLocalAddress() && interfaces.byAddress(ip).isEmpty()) {
            throw new ErrnoException(action, Errno.EADDRNOTAVAIL);
        }
        if (address.getPort() == 0) {
            for (int tries = 0; tries < EPHEMERAL_PORTS; tries++) {
                InetSocketAddress picked =
                        new InetSocketAddress(ip, FIRST_EPHEMERAL_PORT + portsPicked++ % EPHEMERAL_PORTS);
                if (!fabric.isListening(this, picked) && !fabric.isConnected(picked, remote)) {
                    return picked;
                }
            }
            throw new ErrnoException(action, Errno.EADDRINUSE);
        }
        if (address.getPort() < FIRST_UNPRIVILEGED_PORT && !privileged) {
            throw new ErrnoException(action, Errno.EACCES);
        }
        if (fabric.isListening(this, address)) {
            throw new ErrnoException(action, Errno.EADDRINUSE);
        }
        return address;
    }
}
