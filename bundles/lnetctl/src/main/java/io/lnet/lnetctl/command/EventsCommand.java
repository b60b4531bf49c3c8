package io.lnet.lnetctl.command;

import io.lnet.internal.observe.EventHistory;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "events", description = "Show what has happened and what was changed, by whom, the oldest first.")
final class EventsCommand implements Runnable {
    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "Only the latest so many (default: ${DEFAULT-VALUE}).")
    int limit = 100;

    @Option(
            names = {"-k", "--kind"},
            paramLabel = "KIND",
            split = ",",
            description = "Only those of command, config, routing, ni, route, peer, lnd, policy, drop or error.")
    List<String> kinds = new ArrayList<>();

    private final Invocation invocation;

    EventsCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        Arguments.within("--limit", limit, 1, Integer.MAX_VALUE);
        List<EventHistory.Kind> wanted = kinds.stream()
                .map(kind -> Arguments.oneOf(kind, List.of(EventHistory.Kind.values())))
                .toList();
        List<Block> events =
                Invocation.await(invocation.service(EventHistory.class).events(), Invocation.PATIENCE).stream()
                        .filter(event -> wanted.isEmpty() || wanted.contains(event.kind()))
                        .map(event -> new Block()
                                .put(
                                        "time",
                                        event.time()
                                                .truncatedTo(ChronoUnit.SECONDS)
                                                .toString())
                                .putIfPresent("user", event.user())
                                .put(event.kind().name().toLowerCase(Locale.ROOT), event.text()))
                        .toList();
        invocation.print(
                Layout.COMPACT,
                new Block().put("events", events.subList(Math.max(0, events.size() - limit), events.size())));
    }
}
