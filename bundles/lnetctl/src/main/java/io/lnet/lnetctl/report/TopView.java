package io.lnet.lnetctl.report;

import io.lnet.api.Nid;
import io.lnet.internal.admin.Credits;
import io.lnet.internal.admin.ForwardingStatus;
import io.lnet.internal.admin.Health;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.PeerNiStatus;
import io.lnet.internal.admin.RoutingStatus;
import io.lnet.internal.admin.Statistics;
import io.lnet.internal.admin.Traffic;
import io.lnet.internal.observe.Grouping;
import io.lnet.internal.observe.TrafficReport;
import io.lnet.internal.observe.TrafficReport.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** The lines of {@code top}: the state now, and the rates since an earlier sample. */
public final class TopView {
    private static final double MIB = 1 << 20;
    private static final int BAR_WIDTH = 20;
    private static final int MIN_NID_WIDTH = 23;

    private final Sample before;
    private final Sample now;
    private final Rates rates;
    private final String niColumns;
    private final List<Line> lines = new ArrayList<>();

    /** The router's state at one time. */
    public record Sample(
            long atNs,
            Statistics statistics,
            ForwardingStatus forwarding,
            RoutingStatus routing,
            List<NiStatus> nis,
            List<PeerNiStatus> peerNis,
            TrafficReport traffic) {}

    /** How a line stands out. */
    public enum Style {
        PLAIN,
        HEADING,
        ALARM
    }

    /** One line, in printable ASCII. */
    public record Line(Style style, String text) {}

    private TopView(Sample before, Sample now) {
        this.before = before;
        this.now = now;
        this.rates = new Rates(now.atNs() - before.atNs());
        int nidWidth = Stream.concat(
                        now.nis().stream().map(NiStatus::nid),
                        now.peerNis().stream().map(PeerNiStatus::nid))
                .filter(nid -> nid != null && nid.isLarge())
                .mapToInt(nid -> String.valueOf(nid).length())
                .reduce(MIN_NID_WIDTH, Math::max);
        this.niColumns = "%-" + nidWidth + "s %-7s %6s %7s %7s %7s %5s %5s %6s";
    }

    public static List<Line> lines(Sample before, Sample now, TrafficOrder order, int mostRows) {
        TopView view = new TopView(before, now);
        view.addTotals();
        view.addPools();
        view.addRails();
        TrafficReport traffic = now.traffic().since(before.traffic());
        if (traffic.by() == Grouping.PEER) {
            view.addPeers(order.first(Integer.MAX_VALUE, traffic), mostRows);
        } else {
            view.addAccounts(traffic.by(), order.first(mostRows, traffic));
        }
        return view.lines;
    }

    private void addTotals() {
        Statistics old = before.statistics();
        Statistics counted = now.statistics();
        add(
                now.forwarding().state() == ForwardingStatus.State.ON ? Style.PLAIN : Style.ALARM,
                String.format(
                        Locale.ROOT,
                        "LNet routing: %s   messages in use: %d   resends/s: %.0f   errors: %d",
                        now.forwarding().state().name().toLowerCase(Locale.ROOT),
                        counted.messagesInUse(),
                        rates.of(old.resends(), counted.resends()),
                        counted.errors()));
        if (now.forwarding().drained()) {
            add(Style.ALARM, "DRAINED: nodes are told not to use this router; 'lnetctl set routing 1' ends that");
        }
        addHeading(String.format("%-10s %12s %12s %16s", "TRAFFIC", "MSG/S", "MIB/S", "MESSAGES"));
        addVolume("forwarded", old.route(), counted.route(), false);
        addVolume("sent", old.send(), counted.send(), false);
        addVolume("received", old.receive(), counted.receive(), false);
        addVolume(
                "dropped",
                old.drop(),
                counted.drop(),
                counted.drop().count() > old.drop().count());
    }

    private void addVolume(String name, Statistics.Volume old, Statistics.Volume volume, boolean alarm) {
        add(
                alarm ? Style.ALARM : Style.PLAIN,
                String.format(
                        Locale.ROOT,
                        "%-10s %12.0f %12.2f %16d",
                        name,
                        rates.of(old.count(), volume.count()),
                        rates.of(old.length(), volume.length()) / MIB,
                        volume.count()));
    }

    private void addPools() {
        addHeading(String.format("%-10s %12s %12s %16s", "POOL", "IN USE", "SIZE", "FEWEST FREE"));
        addPool("tiny", RoutingStatus.Pools::tiny);
        addPool("small", RoutingStatus.Pools::small);
        addPool("large", RoutingStatus.Pools::large);
    }

    private void addPool(String name, Function<RoutingStatus.Pools, Credits> which) {
        Credits pool = now.routing().loops().stream().map(which).reduce(new Credits(0, 0, 0), Credits::plus);
        int used = Math.clamp(pool.max() - (long) pool.available(), 0, pool.max());
        int filled = Math.ceilDiv(used * BAR_WIDTH, Math.max(1, pool.max()));
        add(
                pool.available() <= 0 ? Style.ALARM : Style.PLAIN,
                String.format(
                        Locale.ROOT,
                        "%-10s %12d %12d %16d   [%s]",
                        name,
                        used,
                        pool.max(),
                        pool.min(),
                        "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled)));
    }

    private void addRails() {
        addNiHeading("RAIL");
        Map<String, Traffic> old = new HashMap<>();
        before.nis().forEach(ni -> old.put(ni.config().label(), ni.traffic()));
        for (NiStatus ni : now.nis()) {
            String label = ni.config().label();
            addNi(
                    Objects.toString(ni.nid(), label),
                    ni.state().name().toLowerCase(Locale.ROOT),
                    ni.health(),
                    old.getOrDefault(label, ni.traffic()),
                    ni.traffic(),
                    ni.credits(),
                    "");
        }
    }

    /** The ailing come first, and then the peers of the rows in their order. Without accounting, messages decide. */
    private void addPeers(List<Row> rows, int most) {
        Map<Nid, Traffic> old = new HashMap<>();
        before.peerNis().forEach(ni -> old.put(ni.nid(), ni.traffic()));
        Map<Nid, Integer> ranks = new HashMap<>();
        rows.forEach(row -> ranks.put(Nid.parse(row.key()), ranks.size()));
        long ailing = now.peerNis().stream().filter(PeerNiStatus::isAiling).count();
        addNiHeading("PEER (" + now.peerNis().size() + (ailing == 0 ? ")" : ", " + ailing + " ailing)"));
        now.peerNis().stream()
                .sorted(Comparator.comparing((PeerNiStatus ni) -> !ni.isAiling())
                        .thenComparingInt(ni -> ranks.getOrDefault(ni.nid(), Integer.MAX_VALUE))
                        .thenComparingLong(
                                ni -> messages(old.getOrDefault(ni.nid(), ni.traffic())) - messages(ni.traffic()))
                        .thenComparingInt(ni -> ni.health().value())
                        .thenComparing(PeerNiStatus::nid))
                .limit(most)
                .forEach(ni -> {
                    Integer rank = ranks.get(ni.nid());
                    addNi(
                            ni.nid().toString(),
                            stateOf(ni),
                            ni.health(),
                            old.getOrDefault(ni.nid(), ni.traffic()),
                            ni.traffic(),
                            ni.sendCredits(),
                            rank == null
                                    ? ""
                                    : String.format(
                                            Locale.ROOT,
                                            "%.0f",
                                            rates.of(0, rows.get(rank).bytes()) / MIB));
                });
    }

    private static String stateOf(PeerNiStatus ni) {
        if (!ni.up()) {
            return "down";
        }
        return ni.stalled() ? "stalled" : "up";
    }

    private void addAccounts(Grouping by, List<Row> rows) {
        int width = rows.stream().mapToInt(row -> row.key().length()).reduce(MIN_NID_WIDTH, Math::max);
        addHeading(String.format(
                "%-" + width + "s %9s %9s %9s %9s",
                by,
                by.countsRequests() ? "RPC/S" : "MSG/S",
                "MIB/S",
                "ROUTER US",
                "SERVER US"));
        for (Row row : rows) {
            add(
                    Style.PLAIN,
                    String.format(
                            Locale.ROOT,
                            "%-" + width + "s %9.0f %9.2f %9d %9s",
                            row.key().isEmpty() ? "(none)" : row.key(),
                            rates.of(0, row.count()),
                            rates.of(0, row.bytes()) / MIB,
                            row.routerMicros(),
                            row.replies() == 0 ? "-" : row.serverMicros()));
        }
    }

    private static long messages(Traffic traffic) {
        return traffic.sent().total() + traffic.received().total();
    }

    private void addNiHeading(String name) {
        addHeading(String.format(
                        niColumns,
                        name,
                        "STATE",
                        "HEALTH",
                        "SEND/S",
                        "RECV/S",
                        "CREDITS",
                        "MIN",
                        "MAX",
                        name.equals("RAIL") ? "" : "MIB/S")
                .stripTrailing());
    }

    private void addNi(
            String name,
            String state,
            Health health,
            Traffic old,
            Traffic traffic,
            Credits credits,
            String mibPerSecond) {
        add(
                state.equals("up") && health.value() == Health.FULL ? Style.PLAIN : Style.ALARM,
                String.format(
                                niColumns,
                                name,
                                state,
                                health.value(),
                                Math.round(rates.of(
                                        old.sent().total(), traffic.sent().total())),
                                Math.round(rates.of(
                                        old.received().total(),
                                        traffic.received().total())),
                                credits.available(),
                                credits.min(),
                                credits.max(),
                                mibPerSecond)
                        .stripTrailing());
    }

    private void addHeading(String text) {
        add(Style.PLAIN, "");
        add(Style.HEADING, text);
    }

    /** An interface's name is the user's text, and must not steer the terminal. */
    private void add(Style style, String text) {
        lines.add(new Line(style, text.replaceAll("[^ -~]", "?")));
    }
}
