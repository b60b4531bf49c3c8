package io.lnet.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The command line of {@link Bench}. */
record BenchOptions(
        boolean brief,
        Set<Part> parts,
        @Nullable Path json,
        @Nullable Path plot,
        @Nullable Path ratios) {
    static final String USAGE = """
            Usage: ./run bench [--short] [PART]... [--json FILE] [--plot FILE] [--ratios FILE]
              --short        fewer and shorter rounds, and fewer HAProxy settings: a check, not a measurement
              --json FILE    also save every figure there
              --plot FILE    also draw the throughput across reloads there, as SVG
              --ratios FILE  also draw the headline ratios there, as SVG
            With no PART, all but the guest run. Those marked * need HAProxy."""
            + Stream.of(Part.values())
                    .map(part ->
                            "\n  %-12s %s %s".formatted(part.flag(), part.needsHaProxy() ? "*" : " ", part.summary()))
                    .collect(Collectors.joining());

    static BenchOptions parse(List<String> arguments) {
        boolean brief = false;
        Set<Part> parts = EnumSet.noneOf(Part.class);
        Path json = null;
        Path plot = null;
        Path ratios = null;
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String argument = rest.next();
            switch (argument) {
                case "--short" -> brief = true;
                case "--plot" -> plot = writableFile(argument, rest.hasNext() ? rest.next() : "");
                case "--ratios" -> ratios = writableFile(argument, rest.hasNext() ? rest.next() : "");
                case "--json" -> json = writableFile(argument, rest.hasNext() ? rest.next() : "");
                default -> parts.add(partOf(argument));
            }
        }
        if (parts.isEmpty()) {
            Stream.of(Part.values()).filter(Part::runsByDefault).forEach(parts::add);
        }
        if (plot != null && !parts.contains(Part.RELOAD)) {
            throw new Failure("--plot draws the reloads, so it needs --reload");
        }
        return new BenchOptions(brief, parts, json, plot, ratios);
    }

    private static Part partOf(String flag) {
        return Stream.of(Part.values())
                .filter(part -> part.flag().equals(flag))
                .findFirst()
                .orElseThrow(() -> new Failure("unknown argument '" + flag + "'"));
    }

    /** For what takes several seconds in each round. */
    int longRounds() {
        return brief ? 1 : 3;
    }

    /** One node's long queue takes longest to clear, so it comes last, when its router is no longer needed. */
    List<Integer> deadNodeCounts() {
        return brief ? List.of(40) : List.of(1000, 40, 1);
    }

    int rounds() {
        return brief ? 3 : 5;
    }

    /** Many short ones, since a host's speed drifts less within a short round, and the best of six baselines is picked. */
    int relayRounds() {
        return brief ? 3 : 15;
    }

    Duration relaySampleTime() {
        return Duration.ofMillis(brief ? 300 : 500);
    }

    Duration sampleTime() {
        return Duration.ofMillis(brief ? 300 : 1000);
    }

    /** For each path through the router, before each scenario. */
    Duration warmUpTime() {
        return Duration.ofSeconds(brief ? 1 : 5);
    }

    /** Checked now, so that minutes of measuring are not lost to a typing error. */
    private static Path writableFile(String option, String name) {
        if (name.isEmpty() || name.startsWith("--")) {
            throw new Failure(option + " needs a file");
        }
        Path file = Path.of(name).toAbsolutePath();
        Path directory = file.resolveSibling("");
        boolean writable = Files.exists(file)
                ? Files.isWritable(file)
                : Files.isDirectory(directory) && Files.isWritable(directory);
        if (!writable || Files.isDirectory(file)) {
            throw new Failure("cannot write to " + file);
        }
        return file;
    }
}
