package io.lnet.lnetctl.command;

import picocli.CommandLine.Option;

/** Lustre's {@code --verbose [LEVEL]}. */
final class Verbosity {
    @Option(
            names = {"-v", "--verbose"},
            arity = "0..1",
            fallbackValue = "1",
            paramLabel = "LEVEL",
            description =
                    "Show more: 1 (the default) adds settings and totals, 2 health and counts by message type, 3 a peer's state, 4 UDSP, 5 bytes and paths.")
    int level;

    int level() {
        Arguments.require(level >= 0, "--verbose takes a level of 0 or more, not " + level);
        return level;
    }
}
