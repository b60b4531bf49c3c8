package io.lnet.lnetctl.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lnet.internal.endpoint.Target;
import io.lnet.lnetctl.client.Reply;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.Rpcs;
import io.lnet.testkit.traffic.Workload;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CaptureCommandTest extends ObservedSite {
    private static final String SECRET = "the user's own data";

    @TempDir
    Path directory;

    /** A request with data inside it, a payload that would be spliced, and one more request behind that. */
    @BeforeEach
    void sendInEachPause() {
        byte[] request = Rpcs.request(Rpcs.WRITE, "writer.1", 1234, MIB);
        byte[] secret = SECRET.getBytes(StandardCharsets.UTF_8);
        inEachPause(() -> {
            for (byte[] payload : List.of(
                    ByteBuffer.allocate(1000).put(request).put(secret).array(),
                    ByteBuffer.allocate(MIB).put(request).put(secret).array())) {
                Rpcs.put(one.endpoint(), new Target(SERVER, payload.length == MIB ? 8 : 6, 0, 0), payload);
                network.runUntilIdle();
            }
            Rpcs.put(one.endpoint(), new Target(SERVER, 6, 0, 0), Rpcs.request(Rpcs.READ, "reader.2", 0, 4096));
        });
    }

    private String captured() {
        return console.appended.toString(StandardCharsets.ISO_8859_1);
    }

    private List<String> decoded() throws Exception {
        assumeTrue(
                Stream.of(System.getenv("PATH").split(":"))
                        .anyMatch(path -> Files.isExecutable(Path.of(path, "tshark"))),
                "tshark is not installed");
        Path file = Files.write(directory.resolve("capture.pcapng"), console.appended.toByteArray());
        Process tshark = new ProcessBuilder(
                        "tshark",
                        "-n",
                        "-r",
                        file.toString(),
                        "-Y",
                        "lnet",
                        "-T",
                        "fields",
                        "-E",
                        "separator=,",
                        "-e",
                        "lnet.payload_length",
                        "-e",
                        "lustre.ptlrpc_body.pb_jobid")
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        List<String> lines = tshark.inputReader().lines().toList();
        assertThat(tshark.waitFor()).isZero();
        return lines;
    }

    @Test
    void byDefaultItKeepsNoDataAndWiresharkDecodesTheJobs() throws Exception {
        assertThat(run("capture --count 3 file").err()).isEqualTo("3 messages captured, 0 lost\n");

        assertThat(captured()).hasSizeLessThan(2000).doesNotContain(SECRET).containsOnlyOnce("writer.1");
        assertThat(decoded()).containsExactly("1000,writer.1", MIB + ",", "264,reader.2");
    }

    @Test
    void onRequestItKeepsWholePayloadsEvenThoseThatWouldStayInTheKernel() throws Exception {
        ok("capture --data --count 3 file");

        assertThat(captured()).hasSizeGreaterThan(MIB).containsSubsequence(SECRET, SECRET);
        assertThat(decoded()).containsExactly("1000,writer.1", MIB + ",", "264,reader.2");
    }

    @ParameterizedTest
    @CsvSource({
        "--job reader.2, 10",
        "--portal 8, 10",
        "--type get, 0",
        "--nid tcp2, 30",
        "--nid 127.1.0.3@tcp1, 0",
        "--data --mib 2, 4"
    })
    void filtersAndLimitsDecideWhatIsKept(String options, int messages) {
        assertThat(run("capture --seconds 1 " + options + " file").err()).startsWith(messages + " messages captured");
    }

    @Test
    void aSlowReaderLosesRecordsCountedAndTrafficGoesOn() {
        inEachPause(() -> network.await(
                send(one, Workload.of(Operation.UNACKNOWLEDGED_PUT, MIB).withCount(40))
                        .result()));
        console.onPause = console.onPause.and(time -> false);

        Reply reply = run("capture --data file");

        assertThat(served.report().messages()).isEqualTo(40);
        assertThat(console.printed + reply.err()).contains("some are missing", "31 messages captured, 9 lost");
    }

    @Test
    void itEndsWithAnErrorWhenItsBundleStops() {
        inEachPause(captures::close);

        assertThat(run("capture file").err()).contains("the capture bundle has stopped");
    }
}
