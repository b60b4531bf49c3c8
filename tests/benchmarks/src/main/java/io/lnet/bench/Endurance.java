package io.lnet.bench;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.NiTunables;
import io.lnet.bench.Ordeals.Ordeal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Keeps the distribution under checked traffic in network namespaces, through round after round of reloads, policy
 * swaps, packet loss and faults. It fails if a message is damaged, or is lost with no fault to blame, if traffic does
 * not recover, or if the router grows.
 */
public final class Endurance {
    private static final int TIMEOUT_SECONDS = 20;
    private static final int LND_TIMEOUT_SECONDS = 10;
    private static final Tuning DEFAULTS = new Tuning(988, 987, NiTunables.DEFAULT.peerCredits());
    private static final String ROW = "%5s  %-28s %9s %6s %7s %7s %7s %11s %8s %9s %8s %7s %11s%n";
    private static final int DEFAULT_MINUTES = 30;
    private static final int LOSS_PERCENT = 1;
    private static final List<String> POLICIES = List.of("round-robin", "adaptive", "weighted", "health-credits");

    /** One outlasts the LNDs' timeouts, and the other is over before any can fire. */
    private static final List<Integer> FAULT_SECONDS = List.of(LND_TIMEOUT_SECONDS + 6, 2);

    private static final List<Nid> ROUTER_NIDS = Stream.of("10.1.0.1@tcp", "10.2.0.1@o2ib", "10.2.0.2@o2ib")
            .map(Nid::parse)
            .toList();

    private final Testbed testbed;
    private final Switchboard switchboard;
    private final RouterProcess router;
    private final List<RemoteNode> nodes = new ArrayList<>();
    private final List<Ordeal> ordeals;
    private final List<String> complaints = new ArrayList<>();
    private final long startNs;
    private int rounds;
    private int reloads;

    private Endurance(Testbed testbed, Path logs) throws IOException {
        this.testbed = testbed;
        switchboard = new Switchboard(testbed);
        Namespace host = switchboard.addHost(ROUTER_NIDS, false);
        RouterProcess started =
                new RouterProcess(testbed, DEFAULTS, ROUTER_NIDS, configuration(ROUTER_NIDS, ""), host.enter());
        router = started;
        testbed.<AutoCloseable>start(() -> () -> Files.copy(
                started.instance().resolve("log").resolve("lnet-router.log"),
                logs.resolve("lnet-router.log"),
                StandardCopyOption.REPLACE_EXISTING));
        for (int pair = 11; pair <= 12; pair++) {
            Nid tcp = Nid.parse("10.1.0." + pair + "@tcp");
            Nid o2ib = Nid.parse("10.2.0." + pair + "@o2ib");
            nodes.add(new RemoteNode(testbed, switchboard, logs, tcp, ROUTER_NIDS.get(0), o2ib));
            nodes.add(new RemoteNode(testbed, switchboard, logs, o2ib, ROUTER_NIDS.get(1), tcp));
        }
        ordeals = Ordeals.of(
                switchboard, ROUTER_NIDS.get(0), ROUTER_NIDS.get(2), nodes.get(0), nodes.get(1), nodes.subList(2, 4));
        startNs = System.nanoTime();
    }

    public static void main(String[] arguments) {
        if (arguments.length > 1 || (arguments.length == 1 && !arguments[0].matches("[1-9]\\d{0,3}"))) {
            System.err.println("Usage: ./run endure [MINUTES], where MINUTES is from 1 to 9999");
            System.exit(2);
        }
        Duration length = Duration.ofMinutes(arguments.length == 0 ? DEFAULT_MINUTES : Integer.parseInt(arguments[0]));
        System.exit(Testbed.run("endure", testbed -> {
            Path logs = Files.createTempDirectory("lnet-endure-");
            System.out.println("The logs of the router and the nodes will be in " + logs);
            new Endurance(testbed, logs).run(length);
        }));
    }

    /** An lnet.conf with the defaults, but for timeouts that are short enough to see many of them. */
    static String configuration(List<Nid> nids, String moreGlobals) {
        StringBuilder text = new StringBuilder(
                "global: {transaction_timeout: %d%s}\nnet:\n".formatted(TIMEOUT_SECONDS, moreGlobals));
        for (Nid nid : nids) {
            String provider = nid.net().type() == NetType.O2IB ? ", provider: iwarp" : "";
            text.append("  - {net type: %s, local NI(s): [{nid: %s, lnd tunables: {timeout: %d%s}}]}\n"
                    .formatted(nid.net(), nid, LND_TIMEOUT_SECONDS, provider));
        }
        return text.toString();
    }

    private void run(Duration length) throws IOException {
        System.out.printf(
                ROW,
                "s",
                "fault",
                "messages",
                "failed",
                "doubled",
                "loaders",
                "threads",
                "descriptors",
                "of pipes",
                "native KB",
                "of pools",
                "heap KB",
                "resident KB");
        nodes.forEach(RemoteNode::awaitStart);
        awaitRecovery("the start");
        // Code is loaded when a fault first needs it.
        Holdings warm = roundsUntil(length.dividedBy(3));
        int warmReloads = reloads;
        Holdings last = roundsUntil(length);
        last.grownSince(warm, reloads - warmReloads).forEach(what -> complaints.add(what + " grew"));

        nodes.forEach(RemoteNode::stop);
        Waits.until(this::holdsNoMessage, "the router's release of its last messages");
        requireNoDamage();
        Tally total = tallyOf(nodes);
        System.out.printf(
                "%n%d messages with %d MiB arrived intact through %d faults and policy swaps, %d reloads and %d lost"
                        + " packets. The router used %d s of processor time.%n",
                total.messages(),
                total.bytes() >> 20,
                rounds,
                reloads,
                switchboard.lostPackets(),
                router.child().cpuTime().toSeconds());
        if (!complaints.isEmpty()) {
            throw new Failure(String.join("; ", complaints));
        }
        System.out.println("None was damaged, none failed without a fault, and nothing grew past its allowance.");
    }

    private Holdings roundsUntil(Duration end) throws IOException {
        Holdings holdings;
        do {
            Ordeal ordeal = ordeals.get(rounds % ordeals.size());
            int seconds = FAULT_SECONDS.get(rounds % FAULT_SECONDS.size());
            changeWithoutLoss();
            suffer(ordeal, seconds);
            rounds++;
            holdings = measure();
            printRow(ordeal.name() + " " + seconds + " s", holdings);
        } while (elapsed().compareTo(end) < 0);
        return holdings;
    }

    /** It stops the router for full collections, which on a busy host may last as long as a fault. */
    private Holdings measure() throws IOException {
        Duration start = elapsed();
        Holdings holdings = Holdings.of(testbed, router);
        if (elapsed().minus(start).toSeconds() >= LND_TIMEOUT_SECONDS) {
            awaitRecovery("a slow measurement");
        }
        return holdings;
    }

    /** TCP makes up for lost packets, so no message may suffer from any of this. */
    private void changeWithoutLoss() throws IOException {
        long before = tallyOf(nodes).mishaps();
        reloadBoth();
        router.call("policy", "set", POLICIES.get(rounds % POLICIES.size()));
        switchboard.losePercent(LOSS_PERCENT);
        pause(3);
        reloadBoth();
        pause(3);
        switchboard.loseNothing();
        // A message that was lost shows only when it times out.
        pause(TIMEOUT_SECONDS + 2);
        complainOfMishaps(nodes, before, "with no fault");
    }

    private void suffer(Ordeal ordeal, int seconds) throws IOException {
        long before = tallyOf(ordeal.spared()).mishaps();
        ordeal.begin().take();
        try {
            pause(seconds / 2);
            reloadBoth();
            pause(seconds / 2);
        } finally {
            ordeal.end().take();
        }
        awaitRecovery(ordeal.name());
        complainOfMishaps(ordeal.spared(), before, "between other nodes during '" + ordeal.name() + "'");
    }

    /** Waits until every node has got messages through, with no mishap for as long as a message may take. */
    private void awaitRecovery(String cause) {
        Duration limit = elapsed().plus(Waits.LIMIT);
        List<Tally> calm = tallies();
        int calmSeconds = 0;
        while (calmSeconds <= TIMEOUT_SECONDS || !allAdvancedSince(calm)) {
            if (elapsed().compareTo(limit) > 0) {
                throw new Failure("traffic has not recovered from '" + cause + "': " + calm + " became " + tallies());
            }
            pause(1);
            calmSeconds++;
            if (tallyOf(nodes).mishaps()
                    > calm.stream().mapToLong(Tally::mishaps).sum()) {
                calm = tallies();
                calmSeconds = 0;
            }
        }
    }

    private boolean allAdvancedSince(List<Tally> earlier) {
        for (int i = 0; i < nodes.size(); i++) {
            if (nodes.get(i).tally().messages() == earlier.get(i).messages()) {
                return false;
            }
        }
        return true;
    }

    private void complainOfMishaps(List<RemoteNode> among, long before, String when) {
        long mishaps = tallyOf(among).mishaps() - before;
        if (mishaps > 0) {
            complaints.add(mishaps + " messages failed or were doubled " + when + " in round " + (rounds + 1));
            System.out.println(complaints.getLast());
        }
    }

    private void reloadBoth() {
        for (String lnd : List.of("tcp", "o2ib")) {
            ReloadOutcome.ofReloading(router, lnd);
            reloads++;
        }
    }

    private boolean holdsNoMessage() {
        return RouterCounters.read(router.call("stats", "show"), "msgs_alloc") == 0;
    }

    private void pause(int seconds) {
        Waits.pause(Duration.ofSeconds(seconds));
        requireNoDamage();
    }

    private void requireNoDamage() {
        for (RemoteNode node : nodes) {
            if (node.tally().damaged() > 0) {
                throw new Failure(node.nid() + " received damaged messages: " + node.tally());
            }
        }
    }

    private void printRow(String fault, Holdings holdings) {
        Footprint footprint = holdings.all();
        Tally total = tallyOf(nodes);
        System.out.printf(
                ROW,
                elapsed().toSeconds(),
                fault,
                total.messages(),
                total.failed(),
                total.doubled(),
                footprint.get(Gauge.LOADERS),
                footprint.get(Gauge.THREADS),
                footprint.get(Gauge.DESCRIPTORS),
                holdings.pipeDescriptors(),
                footprint.get(Gauge.NATIVE),
                holdings.poolKb(),
                footprint.get(Gauge.HEAP),
                footprint.get(Gauge.RESIDENT));
    }

    private List<Tally> tallies() {
        return nodes.stream().map(RemoteNode::tally).toList();
    }

    private static Tally tallyOf(List<RemoteNode> some) {
        return some.stream().map(RemoteNode::tally).reduce(Tally.NONE, Tally::plus);
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startNs);
    }
}
