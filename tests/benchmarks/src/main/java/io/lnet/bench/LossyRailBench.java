package io.lnet.bench;

import io.lnet.api.Nid;
import io.lnet.api.config.NiTunables;
import io.lnet.bench.TimedPuts.Window;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The default policy on two real interfaces in namespaces, of which the second loses packets now and then. */
final class LossyRailBench {
    static final Tuning DEFAULTS = new Tuning(988, 987, NiTunables.DEFAULT.peerCredits());

    private static final int LOSS_PERCENT = 15;
    private static final Nid CLIENT = Nid.parse("10.1.0.9@tcp");
    private static final Nid FRONT = Nid.parse("10.1.0.1@tcp");
    private static final Nid FIRST = Nid.parse("10.2.0.1@tcp1");
    private static final Nid SECOND = Nid.parse("10.2.0.2@tcp1");
    private static final Nid SERVER = Nid.parse("10.2.0.9@tcp1");

    private final Switchboard switchboard;
    private final Child ends;

    /** A window, and the second rail's part of the bytes that the two ports sent in it. */
    private record Seen(Window window, double percentOnSecond) {}

    private LossyRailBench(Testbed testbed) throws IOException {
        switchboard = new Switchboard(testbed);
        List<Nid> nids = List.of(FRONT, FIRST, SECOND);
        Namespace host = switchboard.addHost(nids, false);
        new RouterProcess(testbed, DEFAULTS, nids, DEFAULTS.configuration(nids, ""), host.enter());
        Path directory = testbed.newDirectory("puts-");
        ProcessBuilder command =
                new ProcessBuilder(Jdk.java(TimedPuts.class, List.of("-Djava.io.tmpdir=" + directory)));
        command.command()
                .addAll(0, switchboard.addHost(List.of(CLIENT, SERVER), false).enter());
        command.command()
                .addAll(Stream.of(CLIENT, FRONT, SERVER, FIRST)
                        .map(Nid::toString)
                        .toList());
        ends = testbed.start(() -> new Child("the end nodes", command, directory.resolve("puts.out")));
    }

    /** Has no figures where this user may not make namespaces. */
    static List<Figure> run(Testbed testbed, BenchOptions options) throws IOException {
        if (!Namespace.canRun("nft list tables")) {
            System.out.println("The lossy rail is left out: it needs root, iproute2 and nftables.");
            return List.of();
        }
        return new LossyRailBench(testbed).measure(options.longRounds());
    }

    private List<Figure> measure(int rounds) throws IOException {
        List<Seen> clean = new ArrayList<>();
        List<Seen> onset = new ArrayList<>();
        List<Seen> lossy = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            // The warm-up, or the time in which the rail is taken back.
            nextWindow();
            nextWindow();
            clean.add(nextWindow());
            switchboard.losePercent(SECOND, LOSS_PERCENT);
            onset.add(nextWindow());
            lossy.add(nextWindow());
            switchboard.loseNothing();
        }
        Figure cleanP99 = Figure.of("two clean rails", "p99 ms", clean, seen -> seen.window.p99Ms());
        return List.of(
                Figure.of("one rail loses 15%", "p99 ms", lossy, seen -> seen.window.p99Ms())
                        .against(cleanP99)
                        .atMost(3, "p99 with 15% loss on one rail"),
                Figure.of("as the loss begins", "p99 ms", onset, seen -> seen.window.p99Ms())
                        .against(cleanP99),
                Figure.of("as the loss begins", "longest ms", onset, seen -> seen.window.longestMs()),
                Figure.of("bytes on the lossy rail", "%", lossy, Seen::percentOnSecond),
                Figure.of("bytes on it while it is clean", "%", clean, Seen::percentOnSecond));
    }

    private Seen nextWindow() throws IOException {
        long first = switchboard.bytesFrom(FIRST);
        long second = switchboard.bytesFrom(SECOND);
        int before = TimedPuts.windowsIn(ends.output()).size();
        ends.awaitReady(() -> TimedPuts.windowsIn(ends.output()).size() > before);
        first = switchboard.bytesFrom(FIRST) - first;
        second = switchboard.bytesFrom(SECOND) - second;
        return new Seen(TimedPuts.windowsIn(ends.output()).get(before), 100.0 * second / (first + second));
    }
}
