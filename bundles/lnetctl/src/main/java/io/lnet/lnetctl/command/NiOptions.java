package io.lnet.lnetctl.command;

import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.config.Setting;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The tunables that {@code net add} and {@code net set} share. */
final class NiOptions {
    @Option(
            names = {"-r", "--credits"},
            paramLabel = "N",
            description = "Sends in progress on the NI.")
    @Nullable
    Integer credits;

    @Option(
            names = {"-c", "--peer-credits"},
            paramLabel = "N",
            description = "Sends in progress to one peer NI.")
    @Nullable
    Integer peerCredits;

    @Option(
            names = {"-b", "--peer-buffer-credits"},
            paramLabel = "N",
            description = "Router buffers that one peer NI may fill; 0 means the peer credits.")
    @Nullable
    Integer peerBufferCredits;

    @Option(
            names = {"-m", "--conns-per-peer"},
            paramLabel = "N",
            description = "Connections to each peer NI.")
    @Nullable
    Integer connections;

    @Option(
            names = {"-l", "--lnd-timeout"},
            paramLabel = "SECONDS",
            description = "The LND's timeout.")
    @Nullable
    Integer lndTimeout;

    @Option(names = "--tos", paramLabel = "N", description = "IP's type of service.")
    @Nullable
    Integer typeOfService;

    @Option(
            names = "--tunable",
            paramLabel = "KEY=VALUE",
            description = "Any of the 'lnd tunables', such as provider=iwarp.")
    Map<String, String> lndTunables = new LinkedHashMap<>();

    boolean isEmpty() {
        return lndTunables.isEmpty()
                && Stream.of(credits, peerCredits, peerBufferCredits, connections, lndTimeout, typeOfService)
                        .allMatch(Objects::isNull);
    }

    NiConfig applyTo(NiConfig ni, @Nullable Integer peerTimeout) {
        NiTunables old = ni.tunables();
        NiConfig tuned = ni.withTunables(new NiTunables(
                count("--peer-timeout", peerTimeout, 0, NiTunables.MAX_PEER_TIMEOUT_SECONDS, old.peerTimeoutSeconds()),
                count("--peer-credits", peerCredits, 1, NiTunables.MAX_CREDITS, old.peerCredits()),
                count("--peer-buffer-credits", peerBufferCredits, 0, NiTunables.MAX_CREDITS, old.peerBufferCredits()),
                count("--credits", credits, 1, NiTunables.MAX_CREDITS, old.credits())));
        tuned = with(
                with(with(tuned, "conns_per_peer", unlessMinusOne(connections)), "timeout", unlessMinusOne(lndTimeout)),
                "tos",
                typeOfService);
        for (Map.Entry<String, String> tunable : lndTunables.entrySet()) {
            tuned = with(tuned, tunable.getKey().toLowerCase(Locale.ROOT), tunable.getValue());
        }
        return tuned;
    }

    /** As in Lustre, -1 means that none is given. */
    private static int count(String option, @Nullable Integer given, int min, int max, int otherwise) {
        return given == null || given == -1 ? otherwise : Arguments.within(option, given, min, max);
    }

    private static @Nullable Integer unlessMinusOne(@Nullable Integer given) {
        return given == null || given == -1 ? null : given;
    }

    /** A refusal must blame the command, not the file that the NI came from. */
    private static NiConfig with(NiConfig ni, String key, @Nullable Object value) {
        return value == null ? ni : ni.withLndTunable(new Setting(key, value.toString(), Invocation.TYPED));
    }
}
