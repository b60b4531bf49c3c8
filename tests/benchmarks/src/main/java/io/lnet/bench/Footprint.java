package io.lnet.bench;

import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a JVM holds after a full collection. It must run with native memory tracking. */
record Footprint(Map<Gauge, Long> readings) {
    private static final Pattern CATEGORY = Pattern.compile("(?m)^- +(.+?) \\(reserved=\\d+KB, committed=(\\d+)KB");
    private static final Set<String> LOCKS = Set.of("Synchronization", "Internal");

    /** The heap, metaspace and code have gauges of their own. The rest is scratch space, and the tracking itself. */
    private static final Set<String> NOT_NATIVE = Set.of(
            "Java Heap", "GC", "Metaspace", "Class", "Code", "Compiler", "Arena Chunk", "Native Memory Tracking");

    static Footprint of(Jvm jvm) throws IOException {
        jvm.jcmd("GC.run");
        String histogram = jvm.jcmd("GC.class_histogram");
        String tracked = jvm.jcmd("VM.native_memory", "summary", "scale=KB");
        jvm.jcmd("System.trim_native_heap");
        return parse(histogram, tracked, jvm.status(), jvm.descriptors());
    }

    static Footprint parse(String histogram, String tracked, String status, long descriptors) {
        Map<Gauge, Long> readings = new EnumMap<>(Gauge.class);
        readings.put(Gauge.LOADERS, number(histogram, "(\\d+) +\\d+ +\\S+\\$BundleClassLoader\\s"));
        readings.put(Gauge.THREADS, number(status, "Threads:\\s+(\\d+)"));
        readings.put(Gauge.DESCRIPTORS, descriptors);
        readings.put(Gauge.HEAP, Jvm.number(Jvm.LIVE_BYTES, histogram) / 1024);
        readings.put(
                Gauge.METASPACE,
                number(tracked, "Metadata: *\\)\\s+.*\\s+\\( +used=(\\d+)KB")
                        + number(tracked, "Class space: *\\)\\s+.*\\s+\\( +used=(\\d+)KB")
                        + number(tracked, "- +Class \\((?s:.*?)malloc=(\\d+)KB"));
        readings.put(Gauge.CODE, committed(tracked, "Code"::equals));
        readings.put(Gauge.LOCKS, committed(tracked, LOCKS::contains));
        readings.put(Gauge.NATIVE, committed(tracked, name -> !LOCKS.contains(name) && !NOT_NATIVE.contains(name)));
        readings.put(Gauge.RESIDENT, Jvm.number(Jvm.RESIDENT_KB, status));
        return new Footprint(readings);
    }

    long get(Gauge gauge) {
        return Objects.requireNonNull(readings.get(gauge));
    }

    Footprint less(Gauge gauge, long amount) {
        Map<Gauge, Long> changed = new EnumMap<>(readings);
        changed.put(gauge, get(gauge) - amount);
        return new Footprint(changed);
    }

    List<String> grownSince(Footprint start, int reloads) {
        return Stream.of(Gauge.values())
                .filter(gauge -> get(gauge) - start.get(gauge) > gauge.allowance(reloads))
                .map(gauge -> gauge.title)
                .toList();
    }

    private static long committed(String tracked, Predicate<String> categories) {
        return CATEGORY.matcher(tracked)
                .results()
                .filter(category -> categories.test(category.group(1)))
                .mapToLong(category -> Long.parseLong(category.group(2)))
                .sum();
    }

    private static long number(String text, String pattern) {
        return Jvm.number(Pattern.compile(pattern), text);
    }
}
