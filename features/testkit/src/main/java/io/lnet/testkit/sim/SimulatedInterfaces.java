package io.lnet.testkit.sim;

import io.lnet.api.io.HostInterface;
import io.lnet.api.io.HostInterfaces;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.StandardProtocolFamily;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A host's devices. Hosts share the loopback range, so each remembers which of those addresses it has used. */
final class SimulatedInterfaces implements HostInterfaces {
    private static final String LOOPBACK = "lo";

    private final Map<String, HostInterface> devices = new LinkedHashMap<>();
    private final Set<InetAddress> usedLoopbacks = new HashSet<>();

    @Override
    public Optional<HostInterface> byName(String name, StandardProtocolFamily family) {
        if (name.equals(LOOPBACK) && !devices.containsKey(name)) {
            return byAddress(InetAddress.ofLiteral(family == StandardProtocolFamily.INET ? "127.0.0.1" : "::1"));
        }
        return Optional.ofNullable(devices.get(name))
                .filter(device -> device.address() instanceof Inet6Address == (family == StandardProtocolFamily.INET6));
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
        return devices.put(device.name(), device);
    }

    HostInterface remove(String name) {
        return Objects.requireNonNull(devices.remove(name), () -> "no interface " + name);
    }

    private Optional<HostInterface> named(InetAddress address) {
        return devices.values().stream()
                .filter(device -> device.address().equals(address))
                .findFirst();
    }
}
