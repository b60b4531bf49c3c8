package io.lnet.testkit.sim;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Listener;
import io.lnet.api.io.StreamSocket;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Queue;

/** A listener whose connections a test plays as {@link RawPeer}s. */
public final class RawListener implements AutoCloseable {
    private final SimulatedNetwork network;
    private final EventLoop loop;
    private final Queue<StreamSocket> accepted = new ArrayDeque<>();
    private final Listener listener;

    RawListener(SimulatedNetwork network, SimulatedPlatform host, InetSocketAddress address) {
        this.network = network;
        loop = host.control();
        listener = network.call(loop, () -> host.sockets().listen(host.control(), address, 1, accepted::add));
    }

    public InetSocketAddress address() {
        return listener.address();
    }

    /** The next connection, letting time pass if need be. It fails the test if none comes. */
    public RawPeer accept() {
        network.runUntil(() -> !accepted.isEmpty(), RawPeer.PATIENCE);
        return new RawPeer(network, accepted.remove());
    }

    /** How many connections wait for {@link #accept} once the network is idle. */
    public int pending() {
        network.runUntilIdle();
        return accepted.size();
    }

    /** Stops listening, and closes the connections that were not accepted. */
    @Override
    public void close() {
        network.run(loop, () -> {
            listener.close();
            accepted.forEach(StreamSocket::close);
            accepted.clear();
        });
    }
}
