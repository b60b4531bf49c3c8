package io.lnet.network;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the manual to what a reader needs of it. */
class ManualTest {
    private static final Path ROOT = Path.of("../..");
    private static final Pattern LINK = Pattern.compile("]\\(([^)#\\s]*)(?:#([^)\\s]+))?\\)");

    static Stream<Path> pages() throws IOException {
        try (Stream<Path> files = Files.walk(ROOT.resolve("docs"))) {
            return Stream.concat(
                    Stream.of(ROOT.resolve("README.md"), ROOT.resolve("CHANGELOG.md")),
                    files.filter(file -> file.toString().endsWith(".md")).sorted())
                    .toList()
                    .stream();
        }
    }

    static Stream<Path> administratorsPages() throws IOException {
        return pages().filter(page -> page.getParent().endsWith("docs"));
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsToAFileAndItsHeading(Path page) throws IOException {
        for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            if (!link.group(1).startsWith("https:")) {
                assertThat(target).exists();
                if (link.group(2) != null) {
                    assertThat(anchorsOf(target))
                            .as("the headings of %s", target)
                            .contains(link.group(2));
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("administratorsPages")
    void anAdministratorMeetsNeitherOsgiNorTheNamesOfTests(Path page) throws IOException {
        String prose = LINK.matcher(Files.readString(page)).replaceAll("");

        assertThat(prose)
                .doesNotContainPattern("OSGi|Karaf|Felix|(?<!-)\\bbundles?\\b|\\b[A-Z]\\w+(Test|Contract|Fixture)\\b");
    }

    private static List<String> anchorsOf(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.matches("#+ .*"))
                .map(line -> line.replaceFirst("#+ ", "")
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }
}
