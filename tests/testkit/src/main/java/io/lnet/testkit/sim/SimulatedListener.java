package io.lnet.testkit.sim;

import io.lnet.api.io.Listener;
import io.lnet.api.io.StreamSocket;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A listening socket, whose backlog never overflows. */
final class SimulatedListener implements Listener, ReadySource {
    private final Fabric fabric;
    private final SimulatedSockets host;
    private final SimulatedLoop loop;
    private final InetSocketAddress address;
    private final Queue<SimulatedSocket> backlog = new ArrayDeque<>();
    private @Nullable Consumer<StreamSocket> acceptor;

    SimulatedListener(
            Fabric fabric,
            SimulatedSockets host,
            SimulatedLoop loop,
            InetSocketAddress address,
            Consumer<StreamSocket> acceptor) {
        this.fabric = fabric;
        this.host = host;
        this.loop = loop;
        this.address = address;
        this.acceptor = acceptor;
    }

    @Override
    public InetSocketAddress address() {
        return address;
    }

    @Override
    public void acceptor(Consumer<StreamSocket> replacement) {
        loop.checkInLoop("a listener");
        acceptor = replacement;
        loop.poll(this);
    }

    @Override
    public void pause() {
        loop.checkInLoop("a listener");
        acceptor = null;
    }

    @Override
    public void close() {
        loop.checkInLoop("a listener");
        fabric.remove(this);
        backlog.forEach(SimulatedSocket::abort);
        backlog.clear();
    }

    @Override
    public boolean dispatch(SimulatedLoop caller) {
        if (acceptor == null || backlog.isEmpty()) {
            return false;
        }
        SimulatedSocket socket = backlog.remove();
        host.noteAccepted();
        acceptor.accept(socket);
        return true;
    }

    SimulatedSockets host() {
        return host;
    }

    boolean isWildcard() {
        return address.getAddress().isAnyLocalAddress();
    }

    void admit(SimulatedSocket dialler) {
        SimulatedSocket accepted = new SimulatedSocket(fabric, host, dialler.remoteAddress(), dialler.localAddress());
        fabric.add(accepted);
        accepted.establish(dialler);
        dialler.establish(accepted);
        backlog.add(accepted);
        loop.poll(this);
    }
}
