package io.lnet.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EncodingTest {
    private final LustreFormat format = new LustreFormat();

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aByteOrderMarkChoosesTheEncodingAndIsLeftOut(String encoding) {
        assertThat(format.decode("f", "\uFEFF# été".getBytes(Charset.forName(encoding)))
                        .text())
                .isEqualTo("# été");
    }

    @Test
    void anEmptyFileAndACommentInLatin1AreRead() {
        assertThat(format.decode("f", new byte[0]).text()).isEmpty();
        assertThat(format.decode("f", "# été\nnet:".getBytes(StandardCharsets.ISO_8859_1))
                        .text())
                .endsWith("\nnet:");
    }
}
