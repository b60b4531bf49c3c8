package io.lnet.router.platform;

import io.lnet.api.NumberList;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which processors and network devices are on which NUMA node, as a directory like {@code /sys} tells it. */
record NumaNodes(Path sys) {
    private static final Logger LOG = LoggerFactory.getLogger(NumaNodes.class);
    private static final int DEEPEST_STACK = 8;

    /** Empty if the kernel does not say. */
    SortedMap<Integer, List<Integer>> cpusByNode() {
        SortedMap<Integer, List<Integer>> cpus = new TreeMap<>();
        Path nodes = sys.resolve("devices/system/node");
        try {
            for (int node : NumberList.parse(Files.readString(nodes.resolve("online")))) {
                cpus.put(node, NumberList.parse(Files.readString(nodes.resolve("node" + node + "/cpulist"))));
            }
            return cpus;
        } catch (IOException | IllegalArgumentException e) {
            LOG.debug("Cannot read the NUMA nodes", e);
            return new TreeMap<>();
        }
    }

    /** Only those processors, and only the nodes that have some of them. */
    SortedMap<Integer, List<Integer>> cpusByNodeWithin(List<Integer> allowed) {
        SortedMap<Integer, List<Integer>> cpus = cpusByNode();
        cpus.replaceAll((node, all) -> all.stream().filter(allowed::contains).toList());
        cpus.values().removeIf(List::isEmpty);
        return cpus;
    }

    /** A VLAN is where its parent is, and a bond where its active port is, or else all of its ports. Otherwise -1. */
    int ofDevice(String name) throws IOException {
        return ofDevice(sys.resolve("class/net").resolve(name), DEEPEST_STACK);
    }

    private int ofDevice(Path device, int depthLeft) throws IOException {
        // A virtio device hangs below the PCI function that has the node.
        for (String file : List.of("device/numa_node", "device/../numa_node")) {
            if (Files.exists(device.resolve("device")) && Files.exists(device.resolve(file))) {
                return Integer.parseInt(Files.readString(device.resolve(file)).strip());
            }
        }
        Path active = device.resolve("bonding/active_slave");
        String port = Files.exists(active) ? Files.readString(active).strip() : "";
        Set<Integer> nodes = new HashSet<>();
        try (DirectoryStream<Path> lower = Files.newDirectoryStream(device, "lower_*")) {
            for (Path each : lower) {
                if (depthLeft > 0 && (port.isEmpty() || each.endsWith("lower_" + port))) {
                    nodes.add(ofDevice(each, depthLeft - 1));
                }
            }
        }
        return nodes.size() == 1 ? nodes.iterator().next() : -1;
    }
}
