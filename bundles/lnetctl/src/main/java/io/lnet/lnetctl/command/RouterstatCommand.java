package io.lnet.lnetctl.command;

import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.Statistics;
import io.lnet.lnetctl.report.Rates;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "routerstat",
        description = {
            "Print one line of counters: M messages in use (and the most), E errors, and bytes/messages Sent, Received, Forwarded and Dropped.",
            "With an interval, lines of MiB/s and messages/s follow."
        })
final class RouterstatCommand implements Runnable {
    private static final int MAX_INTERVAL_SECONDS = 3600;
    private static final double MIB = 1 << 20;

    @Parameters(arity = "0..1", paramLabel = "SECONDS", description = "The interval.")
    int interval;

    private final Invocation invocation;

    RouterstatCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        Arguments.require(!invocation.isJson(), "for JSON, use 'stats show'");
        Duration pause = Duration.ofSeconds(Arguments.within("the interval", interval, 0, MAX_INTERVAL_SECONDS));
        PrintWriter out = invocation.out();
        Statistics last = invocation.ask(Administration::statistics);
        long lastNs = invocation.console().nowNs();
        out.printf(
                Locale.ROOT,
                "M %d(%d) E %d S %s R %s F %s D %s%n",
                last.messagesInUse(),
                last.messagesMax(),
                last.errors(),
                total(last.send()),
                total(last.receive()),
                total(last.route()),
                total(last.drop()));
        while (interval > 0 && invocation.flushAndPause(pause)) {
            Statistics now = invocation.ask(Administration::statistics);
            long nowNs = invocation.console().nowNs();
            Rates rates = new Rates(nowNs - lastNs);
            out.printf(
                    Locale.ROOT,
                    "M %3d(%3d) E %.0f S %s R %s F %s D %s%n",
                    now.messagesInUse(),
                    now.messagesMax(),
                    rates.of(last.errors(), now.errors()),
                    rate("%7.2f/%6.0f", rates, last.send(), now.send()),
                    rate("%7.2f/%6.0f", rates, last.receive(), now.receive()),
                    rate("%7.2f/%6.0f", rates, last.route(), now.route()),
                    rate("%4.2f/%.0f", rates, last.drop(), now.drop()));
            last = now;
            lastNs = nowNs;
        }
    }

    private static String total(Statistics.Volume volume) {
        return volume.length() + "/" + volume.count();
    }

    private static String rate(String format, Rates rates, Statistics.Volume before, Statistics.Volume after) {
        return String.format(
                Locale.ROOT,
                format,
                rates.of(before.length(), after.length()) / MIB,
                rates.of(before.count(), after.count()));
    }
}
