package io.lnet.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a JVM holds after a full collection. It must run with native memory tracking.
 *
 * @param nativeKb what the JVM has taken from malloc for buffers and the like, which it calls Other
 */
record Footprint(
        long classLoaders,
        long threads,
        long descriptors,
        long metaspaceKb,
        long nativeKb,
        long heapKb,
        long residentKb) {
    private static final int SPARE_THREADS = 4;
    private static final int SPARE_DESCRIPTORS = 4;
    private static final int SPARE_KB = 4096;

    /** Felix and Pax Logging keep a record of each bundle that has been uninstalled, though not its classes. */
    private static final int HEAP_KB_PER_RELOAD = 32;

    static Footprint of(Testbed testbed, long pid) throws IOException {
        jcmd(testbed, pid, "GC.run");
        String histogram = jcmd(testbed, pid, "GC.class_histogram");
        String tracked = jcmd(testbed, pid, "VM.native_memory", "summary", "scale=KB");
        Path process = Path.of("/proc", Long.toString(pid));
        String status = Files.readString(process.resolve("status"));
        try (Stream<Path> descriptors = Files.list(process.resolve("fd"))) {
            return new Footprint(
                    number(histogram, "(\\d+) +\\d+ +\\S+\\$BundleClassLoader\\s"),
                    number(status, "Threads:\\s+(\\d+)"),
                    descriptors.count(),
                    number(tracked, "Metadata: +\\)\\s+.*\\s+\\( +used=(\\d+)KB"),
                    number(tracked, "Other \\(reserved=\\d+KB, committed=(\\d+)KB"),
                    number(histogram, "Total +\\d+ +(\\d+)") / 1024,
                    number(status, "VmRSS:\\s+(\\d+)"));
        }
    }

    /** What has grown by more than a JVM's own coming and going. The resident size follows the collector's whims. */
    List<String> grownSince(Footprint start, int reloads) {
        List<String> grown = new ArrayList<>();
        addIf(grown, "class loaders", classLoaders > start.classLoaders);
        addIf(grown, "threads", threads > start.threads + SPARE_THREADS);
        addIf(grown, "descriptors", descriptors > start.descriptors + SPARE_DESCRIPTORS);
        addIf(grown, "metaspace", metaspaceKb > start.metaspaceKb + SPARE_KB);
        addIf(grown, "native memory", nativeKb > start.nativeKb + SPARE_KB);
        addIf(grown, "heap", heapKb > start.heapKb + SPARE_KB + (long) reloads * HEAP_KB_PER_RELOAD);
        return grown;
    }

    private static void addIf(List<String> list, String item, boolean condition) {
        if (condition) {
            list.add(item);
        }
    }

    private static String jcmd(Testbed testbed, long pid, String... words) throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(), Long.toString(pid));
        command.command().addAll(List.of(words));
        Path output = testbed.newDirectory("jcmd-").resolve("out");
        return testbed.start(() -> new Child("jcmd", command, output)).finish();
    }

    private static long number(String text, String pattern) {
        Matcher matcher = Pattern.compile(pattern).matcher(text);
        if (!matcher.find()) {
            throw new Failure("nothing matches " + pattern + " in:\n" + text);
        }
        return Long.parseLong(matcher.group(1));
    }
}
