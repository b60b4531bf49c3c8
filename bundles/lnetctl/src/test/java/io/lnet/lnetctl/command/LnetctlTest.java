package io.lnet.lnetctl.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetId;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.config.Origin;
import io.lnet.api.message.HealthStatus;
import io.lnet.config.LustreFormat;
import io.lnet.internal.config.ConfigSource;
import io.lnet.internal.config.ParsedConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.lnetctl.client.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.schema.CoreSchema;

class LnetctlTest {
    private final RecordedRouter router = new RecordedRouter();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            net show --net o2ib0                                | net   | 1
            n sh --n TCP --verb=2                               | net   | 1
            net show -v4 -n lo                                  | net   | 1
            peer show -v --nid 10.77.2.30@o2ib                  | peer  | 1
            route show --net tcp9 -g 10.77.1.20 --hop 2 -p 1    | route | 1
            route show --net tcp8                               | route | 0
            route show --gateway 10.77.1.21@tcp                 | route | 0
            route show --hop-count 1                            | route | 0
            route show --priority 0                             | route | 0
            """)
    void filtersByLustresFlagsAndTheirPrefixes(String command, String key, int items) {
        assertThat((List<?>) at(run(command + " --json").out(), key)).hasSize(items);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            net show --net tcp5         | show   | -2  | no local NI is on net tcp5
            net show --net tpc          | show   | -22 | 'tpc' is not a net
            net show -v -1              | show   | -22 | level of 0 or more
            net show -v many            | show   | -22 | 'many'
            net show --nett tcp         | show   | -22 | did you mean --net?
            stats add                   | manage | -22 | unexpected 'add'; the commands here are
            peer show --nid 1.2.3.4     | show   | -2  | no peer has the NID 1.2.3.4@tcp
            rou show                    | manage | -22 | 'routing'
            ping                        | manage | -22 | 'NID'
            ping 10.*.*.*@tcp           | manage | -22 | more than 1024 NIDs
            ping -t 0 10.77.2.30@o2ib   | manage | -22 | 1 to 180 seconds
            """)
    void aFailureIsAYamlErrorThatNamesTheCause(String command, String verb, int errno, String cause) {
        Reply reply = run(command);

        assertThat(reply.status()).isEqualTo(234);
        assertThat(reply.out()).isEmpty();
        assertThat(at(reply.err(), verb, 0, "errno")).isEqualTo(errno);
        assertThat(at(reply.err(), verb, 0, "descr")).asString().contains(cause);
        assertThat(router.pingTimeouts).isEmpty();
    }

    @Test
    void anEmptyArgumentIsNamedAsTheCause() {
        assertThat(router.run("").err()).contains("an argument is empty").doesNotContain("Exception");
    }

    @Test
    void anErrorHasLustresLayout() {
        assertThat(run("net show -n tcp5").err()).isEqualTo("""
                ---
                show:
                -     net:
                      errno: -2
                      descr: ! "no local NI is on net tcp5"
                ...
                """);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"--help", "help", "help net", "net --help", "net show -h", "route show --help", "ping --help"})
    void everyLevelHasHelp(String command) {
        Reply reply = run(command);

        assertThat(reply.status()).isZero();
        assertThat(reply.out()).contains("Usage: lnetctl");
    }

    @Test
    void aCommandWithoutItsSubcommandListsThemAndFails() {
        assertThat(run("peer").err()).contains("show", "list");
        assertThat(router.run().status()).isEqualTo(234);
    }

    @Test
    void aPingReportsEveryNodeAndFailsIfOneIsSilent() {
        Reply reply = run("ping --timeout 3 10.77.2.[30-31]@o2ib");

        assertThat(reply.status()).isEqualTo(255);
        assertThat(at(reply.out(), "ping", 0, "primary nid")).isEqualTo("10.77.2.30@o2ib");
        assertThat(at(reply.out(), "manage", 0, "descr")).isEqualTo("failed to ping 10.77.2.31@o2ib: No route to host");
        assertThat(router.pingTimeouts).containsExactly(Duration.ofSeconds(3), Duration.ofSeconds(3));
    }

    @Test
    void eachFailureCountsUnderItsOwnKey() {
        List<HealthStatus> statuses = List.of(HealthStatus.values());
        router.failures = statuses.stream()
                .collect(Collectors.toMap(status -> status, status -> (long) statuses.indexOf(status)));
        router.lndCounters = Map.of("connections", 3L);

        assertThat(run("net show -n tcp -v 2").out().replaceAll("\\s+", " "))
                .contains(
                        "interrupts: 1 dropped: 2 aborted: 3 no route: 4 timeouts: 6 error: 5",
                        "lnd stats: connections: 3");
        assertThat(run("peer show -v 2").out().replaceAll("\\s+", " "))
                .contains("dropped: 8 timeout: 9 error: 7 network timeout: 10");
        assertThat(at(run("stats show").out(), "statistics", "remote_timeout_count"))
                .isEqualTo(9);
        assertThat(at(run("stats show").out(), "statistics", "drop_reasons", "no_route"))
                .isEqualTo(5);
    }

    @Test
    void anArgumentNeverNamesAFile(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("arguments"), "stats show");

        assertThat(router.run("@" + file).err()).contains("unexpected '@" + file);
    }

    @Test
    void whatTheShowsPrintLoadsAsAConfiguration() {
        NiTunables tunables = new NiTunables(90, 16, 4, 512);
        router.lndCounters = Map.of("connections", 3L);
        router.addPending(named("no").withTunables(tunables).withLndTunable("provider", "iwarp"), "no: missing");
        String shown = Stream.of(
                        "net show -v 4", "peer show -v 4", "route show -v", "routing show", "global show", "stats show")
                .map(command -> run(command).out())
                .collect(Collectors.joining());

        ParsedConfig conf = new LustreFormat().parse(List.of(new ConfigSource("shown", shown)));

        RouterConfig config = conf.config();
        assertThat(conf.warnings())
                .allMatch(warning ->
                        warning.matches(".*(recovery_interval|router_sensitivity|map_on_demand|fmr_|ntx).*"));
        assertThat(config.nis()).map(NiConfig::label).containsExactly("10.77.1.10@tcp", "10.77.2.10@o2ib", "o2ib1(no)");
        assertThat(config.nis().getLast().tunables()).isEqualTo(tunables);
        assertThat(config.nis().getLast().lndTunables().getFirst().value()).isEqualTo("iwarp");
        assertThat(config.peers()).hasSize(2);
        assertThat(config.routes()).hasSize(1);
        assertThat(config.routing()).isTrue();
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.oneOf(
                Arbitraries.strings()
                        .all()
                        .ofMinLength(1)
                        .ofMaxLength(20)
                        .filter(text -> text.chars().noneMatch(c -> Character.isSurrogate((char) c))),
                Arbitraries.strings()
                        .withChars("a1 :#-'\"\\\n[]{}&*!%@,.$")
                        .ofMinLength(1)
                        .ofMaxLength(6),
                Arbitraries.of(
                        "null",
                        "True",
                        "1e3",
                        "0x10",
                        "~",
                        "a ",
                        "a\n- net type: evil",
                        "${sys:user.name}",
                        "\uD83D\uDE00"));
    }

    @Property(seed = "988")
    void usersTextStaysText(@ForAll("texts") String text) {
        RecordedRouter pending = new RecordedRouter();
        pending.addPending(named(text), text);

        String shown = pending.run("net", "show", "--net", "o2ib1").out();
        String refused = pending.run("stats", "show", "x" + text).err();

        assertThat(at(shown, "net", 0, "local NI(s)", 0))
                .isEqualTo(Map.of(
                        "nid", "0.0.0.0@o2ib1", "status", "pending", "reason", text, "interfaces", Map.of(0, text)));
        assertThat(at(refused, "show", 0, "descr")).asString().contains("x" + text);
    }

    private static NiConfig named(String device) {
        return new NiConfig(NetId.parse("o2ib1"), device, null, NiTunables.DEFAULT, List.of(), Origin.PROGRAM);
    }

    private Reply run(String command) {
        return router.run(command.split(" ", -1));
    }

    private static Object at(String yaml, Object... path) {
        Object node =
                new Load(LoadSettings.builder().setSchema(new CoreSchema()).build()).loadFromString(yaml);
        for (Object step : path) {
            node = node instanceof List<?> list ? list.get((Integer) step) : ((Map<?, ?>) node).get(step);
        }
        return node;
    }
}
