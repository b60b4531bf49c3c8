package io.lnet.api.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigSourceTest {
    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aByteOrderMarkChoosesTheEncodingAndIsLeftOut(String encoding) {
        byte[] bytes = "\uFEFFnet:".getBytes(Charset.forName(encoding));

        assertThat(ConfigSource.decode("lnet.conf", bytes).text()).isEqualTo("net:");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "#", "été"})
    void textWithNoMarkIsUtf8(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);

        assertThat(ConfigSource.decode("lnet.conf", bytes).text()).isEqualTo(text);
    }
}
