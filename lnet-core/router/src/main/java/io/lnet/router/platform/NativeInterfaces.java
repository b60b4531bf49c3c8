package io.lnet.router.platform;

import io.lnet.api.io.HostInterface;
import io.lnet.api.io.HostInterfaces;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The host's devices, from the JDK and sysfs. */
final class NativeInterfaces implements HostInterfaces {
    private static final Logger LOG = LoggerFactory.getLogger(NativeInterfaces.class);
    private static final Path DEVICES = Path.of("/sys/class/net");
    private static final String LOOPBACK = "lo";

    private final NumaDistances distances = new NumaDistances(Path.of("/sys/devices/system/node"));

    @Override
    public int numaDistance(int fromNode, int toNode) {
        int known = distances.between(fromNode, toNode);
        return known > 0 ? known : HostInterfaces.super.numaDistance(fromNode, toNode);
    }

    @Override
    public Optional<HostInterface> byName(String name, StandardProtocolFamily family) {
        try {
            NetworkInterface device = NetworkInterface.getByName(name);
            if (device == null) {
                return Optional.empty();
            }
            if (family == StandardProtocolFamily.INET6) {
                Optional<InetAddress> lasting = Ipv6Addresses.lasting(name);
                return lasting.isEmpty() ? Optional.empty() : Optional.of(describe(device, lasting.get()));
            }
            // The JDK lists a device's addresses in the reverse of the kernel's order.
            for (InetAddress address : device.inetAddresses().toList().reversed()) {
                if (address instanceof Inet4Address) {
                    return Optional.of(describe(device, address));
                }
            }
        } catch (SocketException e) {
            LOG.debug("Cannot look at interface {}", name, e);
        }
        return Optional.empty();
    }

    @Override
    public Optional<HostInterface> byAddress(InetAddress address) {
        try {
            NetworkInterface device = address.isLoopbackAddress()
                    ? NetworkInterface.getByName(LOOPBACK)
                    : NetworkInterface.getByInetAddress(address);
            return device == null ? Optional.empty() : Optional.of(describe(device, address));
        } catch (SocketException e) {
            LOG.debug("Cannot look for the interface of {}", address, e);
            return Optional.empty();
        }
    }

    /** The JDK's "up" includes the carrier. */
    private static HostInterface describe(NetworkInterface device, InetAddress address) throws SocketException {
        Path directory = DEVICES.resolve(device.getName().replaceFirst(":.*", ""));
        return new HostInterface(
                device.getName(),
                address,
                device.isUp(),
                Math.max(0, readNumber(directory.resolve("speed"))),
                readNumber(directory.resolve("device/numa_node")));
    }

    /** Gives -1 if the kernel does not know, as for a virtual device or a link that is down. */
    private static int readNumber(Path file) {
        try {
            return Integer.parseInt(Files.readString(file).strip());
        } catch (IOException | NumberFormatException e) {
            return -1;
        }
    }
}
