package io.lnet.testkit.sim;

import io.lnet.api.Errno;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;

/** What lies between the hosts: links, and the tables of listeners and connections. */
final class Fabric {
    private static final int ONE_SHORT_TRANSFER_IN = 4;
    private static final int TINY_TRANSFER_BYTES = 100;

    private final Scheduler scheduler;
    private final Map<InetAddress, Link> links = new HashMap<>();
    private final List<SimulatedListener> listeners = new ArrayList<>();
    private final Map<List<InetSocketAddress>, SimulatedSocket> sockets = new LinkedHashMap<>();
    private final Set<Runnable> stalled = new LinkedHashSet<>();
    private int bufferBytes = 256 * 1024;
    private boolean shortTransfers = true;
    private long stamps;

    Fabric(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    Scheduler scheduler() {
        return scheduler;
    }

    long nextStamp() {
        return ++stamps;
    }

    Link link(InetAddress address) {
        return links.computeIfAbsent(address, Link::new);
    }

    int bufferBytes() {
        return bufferBytes;
    }

    void bufferBytes(int bytes) {
        if (bytes < 1) {
            throw new IllegalArgumentException("a socket buffer must hold a byte");
        }
        bufferBytes = bytes;
    }

    void shortTransfers(boolean enabled) {
        shortTransfers = enabled;
    }

    /** How many of the bytes that could move do so. Tiny cuts are common, since they split headers. */
    int cut(int bytes) {
        SplittableRandom random = scheduler.random();
        if (!shortTransfers || bytes < 2 || random.nextInt(ONE_SHORT_TRANSFER_IN) != 0) {
            return bytes;
        }
        return 1 + random.nextInt(random.nextBoolean() ? bytes : Math.min(bytes, TINY_TRANSFER_BYTES));
    }

    /** Runs the action again when a link comes back. */
    void stall(Runnable retry) {
        stalled.add(retry);
    }

    void retryStalled() {
        List<Runnable> retries = List.copyOf(stalled);
        stalled.clear();
        retries.forEach(Runnable::run);
    }

    void add(SimulatedListener listener) {
        listeners.add(listener);
    }

    void remove(SimulatedListener listener) {
        listeners.remove(listener);
    }

    void add(SimulatedSocket socket) {
        sockets.put(List.of(socket.localAddress(), socket.remoteAddress()), socket);
    }

    void remove(SimulatedSocket socket) {
        sockets.remove(List.of(socket.localAddress(), socket.remoteAddress()), socket);
    }

    boolean isConnected(InetSocketAddress local, InetSocketAddress remote) {
        return sockets.containsKey(List.of(local, remote));
    }

    int listenersOf(SimulatedSockets host) {
        return (int) listeners.stream().filter(each -> each.host().equals(host)).count();
    }

    /** Whether a listener keeps this host from binding the address. A wildcard covers its own host only. */
    boolean isListening(SimulatedSockets host, InetSocketAddress address) {
        for (SimulatedListener listener : listeners) {
            InetSocketAddress bound = listener.address();
            boolean wildcard = listener.isWildcard() || address.getAddress().isAnyLocalAddress();
            if (bound.getPort() == address.getPort()
                    && (wildcard ? listener.host().equals(host) : bound.equals(address))) {
                return true;
            }
        }
        return false;
    }

    Optional<SimulatedListener> listenerFor(SimulatedSockets caller, InetSocketAddress target) {
        InetAddress ip = target.getAddress();
        return find(target, each -> each.address().equals(target))
                .or(() -> find(target, each -> each.isWildcard() && each.host().owns(ip)))
                .or(() -> find(
                        target, each -> each.isWildcard() && each.host().equals(caller) && ip.isLoopbackAddress()));
    }

    void resetConnections(InetAddress address) {
        for (SimulatedSocket socket : List.copyOf(sockets.values())) {
            if (socket.localAddress().getAddress().equals(address)
                    || socket.remoteAddress().getAddress().equals(address)) {
                socket.fail(Errno.ECONNRESET);
            }
        }
    }

    void crash(SimulatedSockets host, boolean resets) {
        listeners.removeIf(listener -> listener.host().equals(host));
        for (SimulatedSocket socket : List.copyOf(sockets.values())) {
            if (socket.belongsTo(host)) {
                socket.vanish(resets);
            }
        }
    }

    private Optional<SimulatedListener> find(InetSocketAddress target, Predicate<SimulatedListener> test) {
        return listeners.stream()
                .filter(each -> each.address().getPort() == target.getPort())
                .filter(test)
                .findFirst();
    }
}
