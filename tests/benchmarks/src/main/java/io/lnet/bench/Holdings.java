package io.lnet.bench;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A router's footprint, and the part of it that is pooled. A pool grows at each new peak of demand, up to its limit, and
 * a fault may bring such a peak at any time.
 *
 * @param poolKb the slabs of large buffers that the highest demand so far accounts for
 */
record Holdings(Footprint all, long poolKb, long pipeDescriptors, int loops) {
    private static final Pattern LARGE_POOL =
            Pattern.compile("large:\\s+npages: \\d+\\s+nbuffers: (\\d+)\\s+credits: -?\\d+\\s+mincredits: (-?\\d+)");
    private static final int BUFFERS_PER_SLAB = 8;
    private static final int BUFFER_KB = 1024;

    /** A loop opens up to 32 pipes, each of two kernel pipes and a sink. */
    private static final int PIPE_DESCRIPTORS_PER_LOOP = 32 * 5;

    static Holdings of(Testbed testbed, RouterProcess router) throws IOException {
        long pid = router.child().pid();
        Footprint all = Footprint.of(new Jvm(testbed, router.child()));
        return of(all, pipeDescriptorsOf(pid), router.call("routing", "show"));
    }

    static Holdings of(Footprint all, long pipeDescriptors, String routingShow) {
        long buffers = 0;
        int loops = 0;
        for (Matcher pool = LARGE_POOL.matcher(routingShow); pool.find(); loops++) {
            long peak = Long.parseLong(pool.group(1)) - Math.max(0, Long.parseLong(pool.group(2)));
            buffers += Math.ceilDiv(peak, BUFFERS_PER_SLAB) * BUFFERS_PER_SLAB;
        }
        if (loops == 0) {
            throw new Failure("lnetctl shows no pool of large buffers:\n" + routingShow);
        }
        return new Holdings(all, buffers * BUFFER_KB, pipeDescriptors, loops);
    }

    List<String> grownSince(Holdings start, int reloads) {
        List<String> grown = new ArrayList<>(unpooled().grownSince(start.unpooled(), reloads));
        if (pipeDescriptors > start.pipeDescriptors + (long) loops * PIPE_DESCRIPTORS_PER_LOOP) {
            grown.add("pipes");
        }
        return grown;
    }

    private Footprint unpooled() {
        return all.less(Gauge.DESCRIPTORS, pipeDescriptors)
                .less(Gauge.NATIVE, poolKb)
                .less(Gauge.RESIDENT, poolKb);
    }

    /** A pipe is emptied into /dev/null. */
    private static long pipeDescriptorsOf(long pid) throws IOException {
        long count = 0;
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc/" + pid + "/fd"))) {
            for (Path descriptor : descriptors) {
                count += targetOf(descriptor).matches("pipe:.*|/dev/null") ? 1 : 0;
            }
        }
        return count;
    }

    private static String targetOf(Path descriptor) throws IOException {
        try {
            return Files.readSymbolicLink(descriptor).toString();
        } catch (NoSuchFileException closed) {
            return "";
        }
    }
}
