package io.lnet.lnetctl.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JarArgumentTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "lnd reload tcp new.jar",
                "lnd reload tcp new.jar --json",
                "--json lnd rel tcp new.jar",
                "lnd reload --json tcp",
                "net show --net tcp"
            })
    void theJarAloneBecomesAbsoluteWhereverTheOptionsStand(String line) {
        List<String> typed = List.of(line.split(" "));
        String absolute = Path.of("new.jar").toAbsolutePath().toString();

        assertThat(JarArgument.absolute(typed))
                .isEqualTo(typed.stream()
                        .map(word -> word.equals("new.jar") ? absolute : word)
                        .toList());
    }
}
