package io.lnet.router.platform;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The kernel's table of distances between NUMA nodes, read once. */
final class NumaDistances {
    private static final Logger LOG = LoggerFactory.getLogger(NumaDistances.class);
    private static final Pattern NODE = Pattern.compile("node[0-9]{1,4}");

    private final int[][] table;

    /** The directory is laid out like {@code /sys/devices/system/node}. */
    NumaDistances(Path directory) {
        int[][] found = new int[0][];
        try {
            found = read(directory);
        } catch (IOException | NumberFormatException e) {
            LOG.debug("Cannot read the NUMA distances in {}", directory, e);
        }
        table = found;
    }

    /** Gives 0 if the kernel does not say. */
    int between(int from, int to) {
        return from >= 0 && to >= 0 && from < table.length && to < table.length ? table[from][to] : 0;
    }

    /** A row has one column for each node that is online, and their numbers may have gaps. */
    private static int[][] read(Path directory) throws IOException {
        int[] nodes;
        try (Stream<Path> entries = Files.list(directory)) {
            nodes = entries.map(entry -> String.valueOf(entry.getFileName()))
                    .filter(NODE.asMatchPredicate())
                    .mapToInt(name -> Integer.parseInt(name.substring("node".length())))
                    .sorted()
                    .toArray();
        }
        int size = nodes.length == 0 ? 0 : nodes[nodes.length - 1] + 1;
        int[][] table = new int[size][size];
        for (int from : nodes) {
            String[] row = Files.readString(directory.resolve("node" + from + "/distance"))
                    .strip()
                    .split(" +", -1);
            for (int column = 0; column < Math.min(row.length, nodes.length); column++) {
                table[from][nodes[column]] = Integer.parseInt(row[column]);
            }
        }
        return table;
    }
}
