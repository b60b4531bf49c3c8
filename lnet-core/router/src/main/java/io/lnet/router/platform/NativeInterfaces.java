package io.lnet.router.platform;

import io.lnet.api.ErrnoException;
import io.lnet.api.io.HostInterface;
import io.lnet.api.io.HostInterfaces;
import io.lnet.router.platform.Devices.Device;
import java.io.IOException;
import java.net.InetAddress;
import java.net.StandardProtocolFamily;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The host's devices, from netlink and sysfs. The JDK's list is of no use here: it opens descriptors for each look-up, and
 * without them it fails, or leaves out the IPv6 addresses in silence.
 */
final class NativeInterfaces implements HostInterfaces {
    private static final Logger LOG = LoggerFactory.getLogger(NativeInterfaces.class);
    private static final Path DEVICES = Path.of("/sys/class/net");

    private final NumaDistances distances = new NumaDistances(Path.of("/sys/devices/system/node"));
    private final NumaNodes nodes = new NumaNodes(Path.of("/sys"));
    private final Map<String, Integer> lastNodes = new HashMap<>();
    private final Map<Path, Integer> lastNumbers = new HashMap<>();
    private final Netlink kernel;
    private Devices last;
    private boolean failing;

    /** Fails if the devices cannot be listed even once. */
    NativeInterfaces(Netlink kernel) throws ErrnoException {
        this.kernel = kernel;
        last = Devices.read(kernel);
    }

    @Override
    public int numaDistance(int fromNode, int toNode) {
        int known = distances.between(fromNode, toNode);
        return known > 0 ? known : HostInterfaces.super.numaDistance(fromNode, toNode);
    }

    @Override
    public synchronized Optional<HostInterface> byName(String name, StandardProtocolFamily family) {
        Devices devices = look();
        return (family == StandardProtocolFamily.INET6 ? devices.lastingIpv6(name) : devices.firstIpv4(name))
                .map(found -> describe(name, found.device(), found.ip()));
    }

    @Override
    public synchronized Optional<HostInterface> byAddress(InetAddress address) {
        Devices devices = look();
        // The loopback device has no address until it is first set up.
        Optional<Device> owner = address.isLoopbackAddress()
                ? devices.loopback()
                        .filter(loopback -> devices.firstIpv4(loopback.name()).isPresent()
                                || devices.find(address).isPresent())
                : devices.find(address).map(Devices.Address::device);
        return owner.map(device -> describe(device.name(), device, address));
    }

    /** A failure says nothing about the devices, so what was seen last still holds. */
    private Devices look() {
        try {
            last = Devices.read(kernel);
            failing = false;
        } catch (ErrnoException e) {
            if (!failing) {
                LOG.warn("Cannot {}. Until that works again, the interfaces count as unchanged", e.getMessage());
            }
            failing = true;
        }
        return last;
    }

    private HostInterface describe(String name, Device device, InetAddress address) {
        Path directory = DEVICES.resolve(device.name());
        return new HostInterface(
                name,
                address,
                device.hasLink(),
                Math.max(0, readNumber(directory.resolve("speed"))),
                nodeOf(device.name()));
    }

    private int nodeOf(String device) {
        try {
            lastNodes.put(device, nodes.ofDevice(device));
        } catch (IOException | DirectoryIteratorException | NumberFormatException e) {
            LOG.debug("Cannot read the NUMA node of {}", device, e);
        }
        return lastNodes.getOrDefault(device, -1);
    }

    @Override
    public List<Integer> numaNodes() {
        List<Integer> online = List.copyOf(nodes.cpusByNode().keySet());
        return online.isEmpty() ? HostInterfaces.super.numaNodes() : online;
    }

    /** Gives -1 if the kernel does not know, as for a virtual device or a link that is down. */
    private int readNumber(Path file) {
        try {
            lastNumbers.put(file, Integer.parseInt(Files.readString(file).strip()));
        } catch (IOException | NumberFormatException e) {
            boolean cannotOpen = e instanceof FileSystemException && !(e instanceof NoSuchFileException);
            if (!cannotOpen) {
                lastNumbers.remove(file);
            }
        }
        return lastNumbers.getOrDefault(file, -1);
    }
}
