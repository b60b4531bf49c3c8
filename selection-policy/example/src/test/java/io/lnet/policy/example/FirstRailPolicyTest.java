package io.lnet.policy.example;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.policy.SampleCandidates;
import io.lnet.api.policy.Selector;
import io.lnet.api.policy.Signals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class FirstRailPolicyTest {
    @Test
    void spillsOverWhenTheFirstRailIsOutOfCredits() {
        Selector selector = new FirstRailPolicy().newSelector();
        SampleCandidates rails =
                SampleCandidates.of(Signals.idle("10.0.0.1@tcp").plusQueued(255, 0), Signals.idle("10.0.0.2@tcp"));

        assertThat(rails.send(selector, 4096).index()).isEqualTo(0);
        assertThat(rails.send(selector, 4096).index()).isEqualTo(1);
    }

    @Test
    void theGuideShowsTheCodeAsItIs() throws IOException {
        String source = Files.readString(Path.of("src/main/java/io/lnet/policy/example/FirstRailPolicy.java"));

        assertThat(Path.of("../../docs/extending/writing-a-policy.md"))
                .content()
                .contains(source.substring(source.indexOf("/**")));
    }
}
