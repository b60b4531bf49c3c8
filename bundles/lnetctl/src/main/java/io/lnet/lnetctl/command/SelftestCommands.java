package io.lnet.lnetctl.command;

import io.lnet.api.message.Header;
import io.lnet.internal.selftest.BulkCheck;
import io.lnet.internal.selftest.SelftestPlan;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "selftest",
        description = {
            "Run lst's ping and bulk tests from the router against other nodes, or test an RDMA adapter.",
            "A kernel node needs the module lnet_selftest, and another router 'set selftest 1'."
        },
        footer = {
            "",
            "Examples:",
            "  lnetctl selftest adapter ib0",
            "  lnetctl selftest ping 10.0.0.7@o2ib",
            "  lnetctl selftest write --size 64k --duration 30 10.0.0.[1-4]@tcp"
        })
record SelftestCommands(Invocation invocation) implements Group {
    private static final Pattern SIZE = Pattern.compile("([0-9]{1,10})([km]?)", Pattern.CASE_INSENSITIVE);

    @Override
    public List<Object> members() {
        return List.of(new SelftestAdapterCommand(invocation));
    }

    @Command(name = "ping", description = "Send small RPCs.")
    int ping(@Mixin SelftestRunner runner) {
        return runner.run(invocation, SelftestPlan.Kind.PING, 0, BulkCheck.NONE);
    }

    @Command(name = "read", description = "Bring bulk data from the nodes.")
    int read(@Mixin SelftestRunner runner, @Mixin Transfer transfer) {
        return runner.run(invocation, SelftestPlan.Kind.READ, transfer.bytes(), transfer.check());
    }

    @Command(name = "write", description = "Send bulk data to the nodes.")
    int write(@Mixin SelftestRunner runner, @Mixin Transfer transfer) {
        return runner.run(invocation, SelftestPlan.Kind.WRITE, transfer.bytes(), transfer.check());
    }

    /** The options of the tests that move bulk data. */
    static final class Transfer {
        @Option(
                names = "--size",
                paramLabel = "BYTES",
                description = "Of each transfer: a multiple of 8 up to 1M, such as 4k (default: ${DEFAULT-VALUE}).")
        String size = "1M";

        @Option(
                names = "--check",
                paramLabel = "CHECK",
                description = "How much data is compared: none, simple or full (default: ${DEFAULT-VALUE}).")
        String check = "full";

        BulkCheck check() {
            return Arguments.oneOf(check, List.of(BulkCheck.values()));
        }

        int bytes() {
            Matcher parts = SIZE.matcher(size);
            Arguments.require(parts.matches(), "--size takes bytes, such as 4096, 4k or 1M, not '" + size + "'");
            int shift = switch (parts.group(2).toLowerCase(Locale.ROOT)) {
                case "k" -> 10;
                case "m" -> 20;
                default -> 0;
            };
            long bytes = Long.parseLong(parts.group(1)) << shift;
            Arguments.require(bytes <= Header.MTU, "--size takes at most 1M, not " + size);
            return (int) bytes;
        }
    }
}
