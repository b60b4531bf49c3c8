package io.lnet.network.limits;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.config.ConfigCheck;
import io.lnet.network.limits.CappedJvm.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The limits hold in a JVM whose heap, descriptors and processor time are capped. */
class UnderCapsTest {
    private static final String SMALL = """
            net: [{net type: tcp, local NI(s): [{nid: 10.0.0.1@tcp}]}]
            route: [{net: o2ib, gateway: "10.1.[0-7].*@tcp"}]
            """;

    @TempDir
    Path directory;

    private Outcome check(CappedJvm jvm, String text) throws Exception {
        return jvm.run(
                ConfigCheck.class,
                Files.writeString(directory.resolve("lnet.conf"), text).toString());
    }

    @Test
    void tenThousandPeersThatOpenThreeConnectionsAtOnceAreAllServed() throws Exception {
        assertThat(new CappedJvm(256).run(Crowd.class, "connect"))
                .isEqualTo(new Outcome(0, "30000 connections, 10000 pings answered\n"));
    }

    @Test
    void aFloodOfSilentSocketsAndForgedNidsFillsNeitherHeapNorLogAndShutsNobodyOut() throws Exception {
        Outcome outcome = new CappedJvm(64).run(Crowd.class, "flood");

        assertThat(outcome.output())
                .contains("answered: true", "dropped: 200000", "over the limit: 19001")
                .contains("max_peer_nids", "max_handshakes");
        assertThat(outcome.output().lines()).hasSizeLessThan(250);
    }

    @Test
    void aListenerWithoutDescriptorsRestsAndRecovers() throws Exception {
        List<String> lines =
                new CappedJvm(64).run(Starvation.class).output().lines().toList();

        assertThat(lines).contains("complains: true", "recovers: true");
        // Each of the first 20 attempts is logged, and a rest lasts 100 ms.
        assertThat(lines)
                .filteredOn(line -> line.contains("Cannot accept") && line.contains("ulimit -n"))
                .isNotEmpty()
                .hasSizeLessThanOrEqualTo(Integer.parseInt(lines.getLast()) / 100 + 2);
    }

    static Stream<Arguments> hugeFiles() {
        return Stream.of(
                Arguments.of("LNET_MAX_CONFIG_MIB", 64, "#\n", 9_000_000),
                Arguments.of("LNET_MAX_CONFIG_DEPTH", 64, "[\n", 100_000),
                Arguments.of("LNET_MAX_CONFIG_NODES", 768, "- a\n", 1_600_000),
                Arguments.of("LNET_MAX_RANGE_NIDS", 64, "peer: {peer ni: '*.*.*.*@tcp'}\n", 1),
                Arguments.of("LNET_MAX_CONFIG_NIDS", 64, "tcp1: {gateway: 10.0.[0-3].*@tcp}\n", 10_000));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("hugeFiles")
    void aFilePastALimitIsRefusedInOneLine(String variable, int heapMib, String line, int times) throws Exception {
        Outcome outcome = check(new CappedJvm(heapMib), line.repeat(times));

        assertThat(outcome.output().lines()).singleElement().asString().endsWith(variable + " raises it");
        assertThat(outcome.status()).isOne();
    }

    @Test
    void aFileAtTheLimitsIsAccepted() throws Exception {
        CappedJvm jvm = new CappedJvm(64, Map.of("LNET_MAX_RANGE_NIDS", "2048", "LNET_MAX_CONFIG_NIDS", "2048"));

        assertThat(check(jvm, SMALL)).isEqualTo(new Outcome(0, ""));
    }

    @ParameterizedTest(name = "{0}={1}")
    @CsvSource({
        "LNET_MAX_CONFIG_DEPTH, 2, limit of 2 levels",
        "LNET_MAX_CONFIG_NODES, 5, limit of 5 keys",
        "LNET_MAX_CONFIG_NIDS, 2047, limit of 2047 gateway",
        "LNET_MAX_CONFIG_MIB, 2G, LNET_MAX_CONFIG_MIB is not a whole number from 1 to 1024"
    })
    void theEnvironmentSetsTheLimits(String variable, String value, String expected) throws Exception {
        CappedJvm jvm = new CappedJvm(64, Map.of("LNET_MAX_RANGE_NIDS", "2048", variable, value));

        assertThat(check(jvm, SMALL).output().lines())
                .singleElement()
                .asString()
                .contains(expected);
    }
}
