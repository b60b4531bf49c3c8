package io.lnet.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Looks into another JVM from outside, with {@code jcmd} and /proc. */
final class Jvm {
    static final Pattern LIVE_BYTES = Pattern.compile("Total +\\d+ +(\\d+)");
    static final Pattern RESIDENT_KB = Pattern.compile("VmRSS:\\s+(\\d+)");

    private static final Pattern THREAD = Pattern.compile("(?m)^\"([^\"]+)\" .* allocated=(\\d+)([BKMG]) ");

    private final Testbed testbed;
    private final long pid;

    Jvm(Testbed testbed, Child child) {
        this.testbed = testbed;
        this.pid = child.pid();
    }

    /** What each living thread has taken from the heap since it began. The JVM gives three digits or more. */
    Map<String, Long> allocatedBytesByThread() throws IOException {
        return parseAllocated(jcmd("Thread.print", "-e"));
    }

    static Map<String, Long> parseAllocated(String threadDump) {
        Map<String, Long> bytes = new HashMap<>();
        for (Matcher thread = THREAD.matcher(threadDump); thread.find(); ) {
            int shift = 10 * "BKMG".indexOf(thread.group(3));
            bytes.merge(thread.group(1), Long.parseLong(thread.group(2)) << shift, Long::sum);
        }
        return bytes;
    }

    /** Starts a log, in which {@link #collections} counts. */
    Path logCollections() throws IOException {
        Path log = testbed.newDirectory("gc-").resolve("log");
        String refusal = jcmd("VM.log", "output=" + log, "what=gc");
        if (!Files.exists(log)) {
            throw new Failure("the JVM does not log its collections: " + refusal);
        }
        return log;
    }

    static long collections(Path log) throws IOException {
        return Pattern.compile("GC\\(\\d+\\)")
                .matcher(Files.readString(log))
                .results()
                .map(match -> match.group())
                .distinct()
                .count();
    }

    /** It runs a full collection. */
    long liveHeapBytes() throws IOException {
        return number(LIVE_BYTES, jcmd("GC.class_histogram"));
    }

    long residentBytes() throws IOException {
        return 1024 * number(RESIDENT_KB, status());
    }

    String status() throws IOException {
        return Files.readString(Path.of("/proc/" + pid + "/status"));
    }

    long descriptors() {
        try (Stream<Path> open = Files.list(Path.of("/proc/" + pid + "/fd"))) {
            return open.count();
        } catch (IOException e) {
            throw new Failure("cannot list the router's descriptors", e);
        }
    }

    /** The scheduler's own count, which is exact but leaves out threads that have ended. */
    long cpuNs() throws IOException {
        try (Stream<Path> threads = Files.list(Path.of("/proc/" + pid + "/task"))) {
            return threads.filter(thread -> !isCompiler(thread))
                    .mapToLong(Jvm::cpuNsOf)
                    .sum();
        }
    }

    /** The same for each event loop, in the order of their names. */
    List<Long> cpuNsOfLoops() throws IOException {
        try (Stream<Path> threads = Files.list(Path.of("/proc/" + pid + "/task"))) {
            return threads.filter(thread -> nameOf(thread).startsWith("lnet-loop"))
                    .sorted(Comparator.comparing(Jvm::nameOf))
                    .map(Jvm::cpuNsOf)
                    .toList();
        }
    }

    private static String nameOf(Path thread) {
        return read(thread.resolve("comm"));
    }

    /** Compiler threads come and go, so their sum is no clock. */
    private static boolean isCompiler(Path thread) {
        return nameOf(thread).contains("Compiler");
    }

    private static long cpuNsOf(Path thread) {
        String counts = read(thread.resolve("schedstat"));
        return counts.isEmpty() ? 0 : Long.parseLong(counts.substring(0, counts.indexOf(' ')));
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException endedMeanwhile) {
            return "";
        }
    }

    String jcmd(String... words) throws IOException {
        ProcessBuilder command = new ProcessBuilder(Jdk.program("jcmd"), Long.toString(pid));
        command.command().addAll(List.of(words));
        Path output = testbed.newDirectory("jcmd-").resolve("out");
        return testbed.start(() -> new Child("jcmd", command, output)).finish();
    }

    static long number(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        if (!matcher.find()) {
            throw new Failure("nothing matches " + pattern + " in:\n" + text);
        }
        return Long.parseLong(matcher.group(1));
    }
}
