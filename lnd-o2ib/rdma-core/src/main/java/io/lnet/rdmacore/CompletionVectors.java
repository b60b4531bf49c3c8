package io.lnet.rdmacore;

import io.lnet.api.NumberList;
import io.lnet.api.io.Placement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Picks the interrupt by which a device wakes a loop. */
final class CompletionVectors {
    /** As in {@code mlx5_comp3@pci:0000:3b:00.0}. */
    private static final Pattern HANDLER = Pattern.compile(".*comp[-_]?([0-9]{1,4})(?![0-9]).*");

    private CompletionVectors() {}

    /**
     * Spreads the loops of a NUMA node over the vectors whose interrupts go to that node. Where the driver does not say which
     * those are, it takes the first vectors, which drivers give to the device's own node.
     *
     * @param root has {@code sys} and {@code proc}
     */
    static int choose(Path root, String device, int vectors, Placement placement, int loopIndex) {
        Placement.Loop loop = placement.ofLoop(loopIndex);
        int rank = (int) IntStream.range(0, loopIndex)
                .filter(other -> placement.ofLoop(other).equals(loop))
                .count();
        List<Integer> near = loop.cpus().isEmpty()
                ? List.of()
                : near(root, device, loop.cpus()).stream()
                        .filter(vector -> vector < vectors)
                        .toList();
        return near.isEmpty() ? rank % vectors : near.get(rank % near.size());
    }

    private static SortedSet<Integer> near(Path root, String device, List<Integer> cpus) {
        SortedSet<Integer> near = new TreeSet<>();
        try {
            for (String irq : namesIn(root.resolve("sys/class/infiniband/" + device + "/device/msi_irqs"))) {
                Path directory = root.resolve("proc/irq/" + irq);
                for (String name : namesIn(directory)) {
                    Matcher handler = HANDLER.matcher(name);
                    if (handler.matches()
                            && cpus.containsAll(
                                    NumberList.parse(Files.readString(directory.resolve("smp_affinity_list"))))) {
                        near.add(Integer.valueOf(handler.group(1)));
                    }
                }
            }
        } catch (IOException | IllegalArgumentException unreadable) {
            near.clear();
        }
        return near;
    }

    private static List<String> namesIn(Path directory) {
        String[] names = directory.toFile().list();
        return names == null ? List.of() : List.of(names);
    }
}
