package io.lnet.lnetctl.command;

import io.lnet.api.message.Header;
import io.lnet.internal.selftest.BulkCheck;
import io.lnet.internal.selftest.SelftestPlan;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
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
final class SelftestCommands implements Group {
    private static final Pattern SIZE = Pattern.compile("([0-9]{1,10})([km]?)", Pattern.CASE_INSENSITIVE);

    private final Invocation invocation;

    SelftestCommands(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public List<Object> members() {
        return List.of(
                new Ping(invocation),
                new Read(invocation),
                new Write(invocation),
                new SelftestAdapterCommand(invocation));
    }

    @Command(name = "ping", description = "Send small RPCs.")
    static final class Ping implements Callable<Integer> {
        @Mixin
        SelftestRunner runner = new SelftestRunner();

        private final Invocation invocation;

        Ping(Invocation invocation) {
            this.invocation = invocation;
        }

        @Override
        public Integer call() {
            return runner.run(invocation, SelftestPlan.Kind.PING, 0, BulkCheck.NONE);
        }
    }

    @Command(name = "read", description = "Bring bulk data from the nodes.")
    static final class Read extends Transfer {
        Read(Invocation invocation) {
            super(invocation, SelftestPlan.Kind.READ);
        }
    }

    @Command(name = "write", description = "Send bulk data to the nodes.")
    static final class Write extends Transfer {
        Write(Invocation invocation) {
            super(invocation, SelftestPlan.Kind.WRITE);
        }
    }

    abstract static class Transfer implements Callable<Integer> {
        @Mixin
        SelftestRunner runner = new SelftestRunner();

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

        private final Invocation invocation;
        private final SelftestPlan.Kind kind;

        Transfer(Invocation invocation, SelftestPlan.Kind kind) {
            this.invocation = invocation;
            this.kind = kind;
        }

        @Override
        public Integer call() {
            return runner.run(invocation, kind, bytes(), Arguments.oneOf(check, List.of(BulkCheck.values())));
        }

        private int bytes() {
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
