package io.lnet.lnetctl.command;

import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.Management;
import io.lnet.internal.admin.Statistics;
import io.lnet.internal.observe.Grouping;
import io.lnet.internal.observe.TrafficAccounts;
import io.lnet.internal.observe.TrafficReport;
import io.lnet.lnetctl.client.Console;
import io.lnet.lnetctl.report.TopView;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "top",
        description = {
            "Watch rates, pools, rails, health, credits and the ailing and busiest peers, or jobs; q or Ctrl-C quits.",
            "Off a terminal it prints one view, after one interval."
        })
final class TopCommand implements Runnable {
    private static final int MAX_INTERVAL_SECONDS = 3600;
    private static final int PEERS_OFF_TERMINAL = 20;

    /** For a terminal that does not know its size. */
    private static final Console.Size USUAL = new Console.Size(24, 80);

    @Option(
            names = {"-i", "--interval"},
            paramLabel = "SECONDS",
            description = "The time between views (default: ${DEFAULT-VALUE}).")
    int interval = 1;

    @Mixin
    TrafficOptions traffic = new TrafficOptions();

    private final Invocation invocation;

    TopCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        Arguments.require(!invocation.isJson(), "for JSON, use the show commands");
        Duration pause = Duration.ofSeconds(Arguments.within("--interval", interval, 1, MAX_INTERVAL_SECONDS));
        TopView.Sample before = sample();
        Console.Size size =
                invocation.onConsole(user -> Optional.ofNullable(user.screen())).orElse(null);
        if (size == null) {
            invocation.flushAndPause(pause);
            TopView.lines(before, sample(), traffic.order(), PEERS_OFF_TERMINAL)
                    .forEach(line -> invocation.out().println(line.text()));
            return;
        }
        draw(before, before, size);
        while (invocation.flushAndPause(pause)) {
            TopView.Sample now = sample();
            draw(before, now, invocation.onConsole(user -> Objects.requireNonNullElse(user.screen(), USUAL)));
            before = now;
        }
    }

    private TopView.Sample sample() {
        Statistics statistics = invocation.ask(Administration::statistics);
        return new TopView.Sample(
                invocation.console().nowNs(),
                statistics,
                invocation.manage(Management::forwarding),
                invocation.ask(Administration::routing),
                invocation.ask(Administration::nis),
                invocation.peerNis(),
                traffic.grouping() == Grouping.PEER
                                && invocation.findService(TrafficAccounts.class).isEmpty()
                        ? new TrafficReport(Grouping.PEER, List.of(), 0, 0)
                        : traffic.ask(invocation.service(TrafficAccounts.class)));
    }

    /** Overwrites the last view in place, since clearing the screen would flicker. */
    private void draw(TopView.Sample before, TopView.Sample now, Console.Size told) {
        Console.Size size = told.rows() > 0 && told.columns() > 0 ? told : USUAL;
        List<TopView.Line> lines = TopView.lines(before, now, traffic.order(), size.rows());
        for (int row = 0; row < size.rows(); row++) {
            String text = row < lines.size() ? styled(lines.get(row), size.columns()) : "";
            invocation.out().print("\033[" + (row + 1) + ";1H\033[K" + text);
        }
    }

    private static String styled(TopView.Line line, int columns) {
        String text = line.text().substring(0, Math.min(columns, line.text().length()));
        return switch (line.style()) {
            case PLAIN -> text;
            case HEADING -> "\033[7m" + text + "\033[m";
            case ALARM -> "\033[1;31m" + text + "\033[m";
        };
    }
}
