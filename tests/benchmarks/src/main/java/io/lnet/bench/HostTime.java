package io.lnet.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** The ticks of all processors since boot, and those for which a hypervisor ran another machine instead. */
record HostTime(long ticks, long stolenTicks) {
    /** The columns after this one count some ticks a second time. */
    private static final int STEAL = 7;

    static HostTime now() throws IOException {
        return parse(Files.readAllLines(Path.of("/proc/stat")).getFirst());
    }

    static HostTime parse(String line) {
        long[] columns = Arrays.stream(line.split(" +"))
                .skip(1)
                .mapToLong(Long::parseLong)
                .toArray();
        return new HostTime(Arrays.stream(columns, 0, STEAL + 1).sum(), columns[STEAL]);
    }

    double percentStolenSince(HostTime earlier) {
        return 100.0 * (stolenTicks - earlier.stolenTicks) / Math.max(1, ticks - earlier.ticks);
    }
}
