package io.lnet.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The command line of {@link Bench}. */
record BenchOptions(
        boolean brief,
        boolean onlyPolicies,
        boolean onlyReload,
        @Nullable Path json,
        @Nullable Path plot) {
    static final String USAGE = """
            Usage: ./run bench [--short] [--policies | --reload] [--json FILE] [--plot FILE]

              --short      fewer and shorter rounds, and fewer HAProxy settings: a check, not a measurement
              --policies   only compare the selection policies, which needs no HAProxy
              --reload     only measure lnd reload, which needs no HAProxy
              --json FILE  also save every figure there
              --plot FILE  also draw the throughput across reloads there, as SVG""";

    static BenchOptions parse(List<String> arguments) {
        boolean brief = false;
        boolean onlyPolicies = false;
        boolean onlyReload = false;
        Path json = null;
        Path plot = null;
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String argument = rest.next();
            switch (argument) {
                case "--short" -> brief = true;
                case "--policies" -> onlyPolicies = true;
                case "--reload" -> onlyReload = true;
                case "--plot" -> plot = writableFile(argument, rest.hasNext() ? rest.next() : "");
                case "--json" -> json = writableFile(argument, rest.hasNext() ? rest.next() : "");
                default -> throw new Failure("unknown argument '" + argument + "'");
            }
        }
        if (onlyPolicies && (onlyReload || plot != null)) {
            throw new Failure("--policies measures no reload, so it excludes --reload and --plot");
        }
        return new BenchOptions(brief, onlyPolicies, onlyReload, json, plot);
    }

    int rounds() {
        return brief ? 3 : 5;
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
