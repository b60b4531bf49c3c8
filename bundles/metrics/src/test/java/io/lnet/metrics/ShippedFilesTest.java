package io.lnet.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** The alert rules and the dashboard of the distribution. */
class ShippedFilesTest {
    private static final Path SHARE = Path.of("../../features/distribution/src/main/resources/share");
    private static final Pattern SELECTOR = Pattern.compile("\\b((?:lnet|lustre)_\\w+)(?:\\{([^}]*)})?");

    private static String served() throws IOException {
        try (Site site = new Site(config -> config)) {
            site.ping(1);
            site.network.await(site.router.management().setPeerHealth(Site.SERVER::equals, 500));
            return site.scrape();
        }
    }

    private static Stream<String> queries(Object node) {
        return switch (node) {
            case Map<?, ?> map
            when map.containsKey("expr") -> Stream.of(map.get("expr").toString());
            case Map<?, ?> map -> map.values().stream().flatMap(ShippedFilesTest::queries);
            case List<?> list -> list.stream().flatMap(ShippedFilesTest::queries);
            default -> Stream.empty();
        };
    }

    private static List<String> queriesIn(String file) throws IOException {
        return queries(new Load(LoadSettings.builder().build()).loadFromString(Files.readString(SHARE.resolve(file))))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"grafana-dashboard.json", "prometheus-alerts.yml"})
    void everyQuerySelectsASeriesThatIsServed(String file) throws IOException {
        List<String> lines = served().lines().toList();
        List<MatchResult> selectors = queriesIn(file).stream()
                .flatMap(query -> SELECTOR.matcher(query).results())
                .toList();

        assertThat(selectors).hasSizeGreaterThan(10).allSatisfy(selector -> {
            List<String> labels = Stream.of(
                            Objects.requireNonNullElse(selector.group(2), "").split(","))
                    .filter(label -> !label.startsWith("instance"))
                    .map(label -> label.replace("!=", "="))
                    .toList();
            assertThat(lines.stream()
                            .anyMatch(line -> line.matches(selector.group(1) + "[ {].*")
                                    && labels.stream().allMatch(line::contains)))
                    .as(selector.group())
                    .isTrue();
        });
    }

    @Test
    void promtoolAcceptsTheRulesAndTheDashboardsQueries(@TempDir Path directory) throws Exception {
        String rules = queriesIn("grafana-dashboard.json").stream()
                .map(query -> "  - {record: panel, expr: '" + query.replace("$__rate_interval", "1m") + "'}\n")
                .collect(Collectors.joining("", "groups:\n- name: dashboard\n  rules:\n", ""));
        Path dashboard = Files.writeString(directory.resolve("dashboard.yml"), rules);

        promtool("check", "rules", SHARE.resolve("prometheus-alerts.yml").toString());
        promtool("test", "rules", "src/test/resources/alerts-test.yml");
        promtool("check", "rules", "--lint=none", dashboard.toString());
    }

    private static void promtool(String... arguments) throws IOException, InterruptedException {
        assumeTrue(
                Stream.of(System.getenv("PATH").split(":"))
                        .anyMatch(path -> Files.isExecutable(Path.of(path, "promtool"))),
                "promtool is not installed");
        Process process = new ProcessBuilder(Stream.concat(Stream.of("promtool"), Stream.of(arguments))
                        .toList())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }
}
