package io.lnet.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Boots the guest of the tests, in which {@link GuestWrites} measures. */
final class GuestBench {
    private static final int LIMIT_SECONDS = 900;

    private GuestBench() {}

    static List<Figure> run(Testbed testbed, BenchOptions options) throws IOException {
        Path share = testbed.newDirectory("guest-");
        ProcessBuilder command = new ProcessBuilder(
                System.getProperty("lnet.guest", "tests/guest-tests/guest/in-guest"),
                share.toString(),
                Integer.toString(LIMIT_SECONDS));
        command.command().addAll(Jdk.java(GuestWrites.class, List.of("-XX:TieredStopAtLevel=1")));
        command.command().add(Integer.toString(options.rounds()));
        Child guest = testbed.start(() -> new Child("the guest", command, share.resolve("output")));
        String output = guest.finish(Duration.ofSeconds(LIMIT_SECONDS + 60));
        return List.of(Figure.of("rdma-core provider, 1 MiB WRITEs", "MB/s", values(output, GuestWrites.PROVIDER))
                .against(Figure.of("ib_write_bw", "MB/s", values(output, GuestWrites.PERFTEST)))
                .atLeast(0.9, "rdma-core provider / ib_write_bw, emulated"));
    }

    private static List<Double> values(String output, String prefix) {
        return output.lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> Double.valueOf(line.substring(prefix.length())))
                .toList();
    }
}
