package io.lnet.guest;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Inet4Address;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The guest's one RDMA device, on a dummy interface with two addresses. */
public final class SoftRoce {
    public static final String DEVICE = "rxe0";
    public static final String INTERFACE = "roce0";
    public static final Inet4Address FIRST = Inet4Address.ofLiteral("10.9.0.1");
    public static final Inet4Address SECOND = Inet4Address.ofLiteral("10.9.0.2");

    private SoftRoce() {}

    /** Does whatever is still missing. */
    public static void setUp() {
        addInterface();
        if (!Files.exists(Path.of("/dev/infiniband/rdma_cm"))) {
            run("modprobe", "rdma_ucm");
        }
        if (!Files.exists(Path.of("/sys/class/infiniband", DEVICE))) {
            addDevice();
        }
    }

    private static void addInterface() {
        if (!Files.exists(Path.of("/sys/class/net", INTERFACE))) {
            run("modprobe", "-a", "dummy", "crc32_generic", "rdma_rxe");
            run("ip", "link", "add", INTERFACE, "mtu", "9000", "type", "dummy");
            run("ip", "address", "add", FIRST.getHostAddress() + "/24", "dev", INTERFACE);
            run("ip", "address", "add", SECOND.getHostAddress() + "/24", "dev", INTERFACE);
            link("up");
        }
    }

    public static void addDevice() {
        run("rdma", "link", "add", DEVICE, "type", "rxe", "netdev", INTERFACE);
    }

    /** Returns only once every process has let go of the device. */
    public static void deleteDevice() {
        run("rdma", "link", "delete", DEVICE);
    }

    public static void link(String upOrDown) {
        run("ip", "link", "set", INTERFACE, upOrDown);
    }

    /** How many domains, queues, ids and registrations the kernel holds for the device. */
    public static String kernelResources() {
        return run("rdma", "resource", "show", DEVICE).replaceAll("ctx \\d+", "");
    }

    /** This process's descriptors of RDMA files. */
    public static List<String> descriptors() {
        try (Stream<Path> all = Files.list(Path.of("/proc/self/fd"))) {
            return all.map(SoftRoce::targetOf)
                    .filter(target -> target.contains("infiniband"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String targetOf(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString();
        } catch (IOException closedMeanwhile) {
            return "";
        }
    }

    private static String run(String... command) {
        if (!Files.exists(Path.of("/share/command"))) {
            throw new IllegalStateException("these tests change the kernel's devices, and run only in the guest");
        }
        return Shell.run(command);
    }
}
