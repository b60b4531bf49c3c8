package io.lnet.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.testkit.support.CapturedLog;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** Everything that is fuzzed. */
enum Targets {
    SOCKLND(SocklndTarget::new),
    O2IBLND(O2iblndTarget::new),
    MPA(MpaTarget::new),
    DDP(DdpTarget::new),
    PING(PingTarget::new),
    RPC(RpcTarget::new),
    NIDS(NidsTarget::new),
    MODPROBE(ConfigTarget::ofModprobe),
    YAML(ConfigTarget::ofYaml),
    HANDOVER(HandoverTarget::new),
    CONTROL(ControlTarget::new),
    LNETCTL(LnetctlTarget::new);

    @SuppressWarnings("ImmutableEnumChecker")
    private final Supplier<Target> target;

    Targets(Supplier<Target> target) {
        this.target = target;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    List<byte[]> seeds() {
        return target.get().seeds();
    }

    /** The inputs that once showed a fault: a line of hexadecimal digits each, under a comment that names it. */
    List<byte[]> findings() {
        try (InputStream file = Targets.class.getResourceAsStream(label() + ".hex")) {
            return new String(file == null ? new byte[0] : file.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(HexFormat.of()::parseHex)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** An exception that the product catches and logs counts as one that it lets out. */
    boolean accepts(byte[] input) {
        try (CapturedLog log = CapturedLog.start()) {
            boolean accepted = target.get().accepts(input);
            assertThat(log.text()).as("the log").doesNotContain("\n\tat io.lnet.");
            return accepted;
        }
    }
}
