package io.lnet.testkit.sim;

import io.lnet.api.io.HostInterface;
import io.lnet.api.io.HostInterfaces;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.StandardProtocolFamily;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A host's devices, each with an address of one family or both. Hosts share the loopback range, so each remembers
 * which of those addresses it has used.
 */
final class SimulatedInterfaces implements HostInterfaces {
    private static final String LOOPBACK = "lo";

    private final Map<Slot, HostInterface> devices = new LinkedHashMap<>();
    private final Set<InetAddress> usedLoopbacks = new HashSet<>();

    private record Slot(String name, boolean ipv6) {}

    @Override
    public Optional<HostInterface> byName(String name, StandardProtocolFamily family) {
        Slot slot = new Slot(name, family == StandardProtocolFamily.INET6);
        if (name.equals(LOOPBACK) && !devices.containsKey(slot)) {
            return byAddress(InetAddress.ofLiteral(slot.ipv6() ? "::1" : "127.0.0.1"));
        }
        return Optional.ofNullable(devices.get(slot));
    }

    @Override
    public Optional<HostInterface> byAddress(InetAddress address) {
        Optional<HostInterface> named = named(address);
        if (named.isPresent() || !address.isLoopbackAddress()) {
            return named;
        }
        usedLoopbacks.add(address);
        return Optional.of(new HostInterface(LOOPBACK, address, true, 0, -1));
    }

    boolean owns(InetAddress address) {
        return usedLoopbacks.contains(address) || named(address).isPresent();
    }

    /** The address that a socket bound to the wildcard dials from. */
    InetAddress sourceFor(InetAddress remote) {
        return remote.isLoopbackAddress() || devices.isEmpty()
                ? SimulatedNetwork.ip("127.0.0.1")
                : devices.values().iterator().next().address();
    }

    @Nullable
    HostInterface put(HostInterface device) {
        return devices.put(new Slot(device.name(), device.address() instanceof Inet6Address), device);
    }

    List<HostInterface> remove(String name) {
        List<HostInterface> removed = devices.values().stream()
                .filter(device -> device.name().equals(name))
                .toList();
        if (!devices.values().removeAll(removed)) {
            throw new IllegalArgumentException("no interface " + name);
        }
        return removed;
    }

    private Optional<HostInterface> named(InetAddress address) {
        return devices.values().stream()
                .filter(device -> device.address().equals(address))
                .findFirst();
    }
}
