package io.lnet.fuzz;

import io.lnet.testkit.support.Bytes;
import java.util.List;
import java.util.stream.Stream;

/** What Jazzer calls. With several targets in one run, an input's first byte chooses among them. */
public final class Fuzzed {
    private static List<Targets> targets;

    private Fuzzed() {}

    public static void fuzzerInitialize(String[] names) {
        targets = Stream.of(names).map(Targets::valueOf).toList();
    }

    public static void fuzzerTestOneInput(byte[] input) {
        targets.get(Script.byteAt(input, 0) % targets.size()).accepts(Script.from(input, targets.size() > 1 ? 1 : 0));
    }

    /** The seeds and the earlier findings of those targets, as inputs of one run. */
    static List<byte[]> seedsOf(List<Targets> chosen) {
        return chosen.stream()
                .flatMap(target -> Stream.concat(target.seeds().stream(), target.findings().stream())
                        .map(seed -> chosen.size() > 1
                                ? Bytes.join(new byte[] {(byte) chosen.indexOf(target)}, seed)
                                : seed))
                .toList();
    }
}
