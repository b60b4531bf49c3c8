package io.lnet.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import io.lnet.config.text.ConfigText;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ConfigFileTest {
    private static final String ROUTER = Samples.text("router");

    @TempDir
    Path directory;

    static Stream<Named<byte[]>> savedFiles() {
        String upper = ROUTER.toUpperCase(Locale.ROOT).replace("ETH0", "eth0").replace(": IB", ": ib");
        return Stream.of(
                named("byte-order mark", ("\uFEFF" + ROUTER).getBytes(UTF_8)),
                named("UTF-16", ("\uFEFF" + ROUTER).getBytes(UTF_16LE)),
                named("Latin-1 comment", ("# Zürich\n" + ROUTER).getBytes(ISO_8859_1)),
                named("CRLF", ROUTER.replace("\n", "\r\n").getBytes(UTF_8)),
                named("upper case", upper.getBytes(UTF_8)),
                named("blank lines", ROUTER.replace("\n", " \t\n\t\n\n").getBytes(UTF_8)),
                named("comments", ROUTER.replace("\n", " # a: b\n\t# c\n").getBytes(UTF_8)),
                named("indented", ROUTER.indent(2).getBytes(UTF_8)),
                named("no-break spaces", ROUTER.replace(' ', '\u00A0').getBytes(UTF_8)));
    }

    @ParameterizedTest
    @MethodSource("savedFiles")
    void theWayAFileWasSavedChangesNothing(byte[] bytes) throws IOException {
        Path file = Files.write(directory.resolve("lnet.conf"), bytes);

        assertThat(Samples.meaning(
                        new LustreFormat().load(List.of(file.toString())).config()))
                .isEqualTo(Samples.meaning(Samples.parse(ROUTER).config()));
    }

    @Test
    void refusesAMissingFileAndADirectory() {
        String missing = directory.resolve("missing").toString();

        assertThatThrownBy(() -> new LustreFormat().load(List.of(missing)))
                .hasMessage(missing + ": cannot be read: no such file");
        assertThatThrownBy(() -> new LustreFormat().load(List.of(directory.toString())))
                .hasMessageEndingWith("not a regular file");
    }

    @Test
    void refusesAHugeFile() throws IOException {
        String huge = directory.resolve("huge").toString();
        try (RandomAccessFile file = new RandomAccessFile(huge, "rw")) {
            file.setLength(ConfigText.maxBytes() + 1L);
        }

        assertThatThrownBy(() -> new LustreFormat().load(List.of(huge)))
                .hasMessageEndingWith("larger than the limit of 16 MiB; LNET_MAX_CONFIG_MIB raises it");
    }
}
