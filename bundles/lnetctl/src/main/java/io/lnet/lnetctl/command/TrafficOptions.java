package io.lnet.lnetctl.command;

import io.lnet.internal.observe.Grouping;
import io.lnet.internal.observe.TrafficAccounts;
import io.lnet.internal.observe.TrafficReport;
import io.lnet.lnetctl.report.TrafficOrder;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** How {@code traffic show} and {@code top} group and sort. */
final class TrafficOptions {
    @Option(names = "--by", paramLabel = "GROUPING", description = "peer (the default), flow, job, user or op.")
    String by = "peer";

    @Option(
            names = "--sort",
            paramLabel = "ORDER",
            description = "bytes (the default), count, or the mean time in the router or the server.")
    String sort = "bytes";

    Grouping grouping() {
        return constantNamed("--by", by, Grouping.values());
    }

    TrafficOrder order() {
        return constantNamed("--sort", sort, TrafficOrder.values());
    }

    TrafficReport ask(TrafficAccounts accounts) {
        return Invocation.await(accounts.report(grouping()), Invocation.PATIENCE);
    }

    static Stream<String> namesOf(Enum<?>[] constants) {
        return Stream.of(constants).map(each -> each.name().toLowerCase(Locale.ROOT));
    }

    private static <E extends Enum<E>> E constantNamed(String option, String word, E[] constants) {
        List<String> names = namesOf(constants).toList();
        int index = names.indexOf(word.toLowerCase(Locale.ROOT));
        Arguments.require(index >= 0, option + ": '" + word + "' is not one of " + String.join(", ", names));
        return constants[index];
    }
}
