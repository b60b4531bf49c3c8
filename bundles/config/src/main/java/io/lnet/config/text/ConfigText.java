package io.lnet.config.text;

import io.lnet.api.InputLimit;
import io.lnet.api.config.ConfigException;
import io.lnet.api.config.Origin;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** A file's text, free of the marks that editors leave. Every line keeps its number. */
public record ConfigText(String file, String text) {

    public static final int MAX_LINE_LENGTH = 64 << 10;

    public ConfigText {
        text = text.replace("\uFEFF", "")
                .replace('\u00A0', ' ')
                .lines()
                .map(String::stripTrailing)
                .collect(Collectors.joining("\n", "", "\n"));
        checkLines(file, text);
    }

    public static ConfigText read(String file) {
        try {
            Path path = Path.of(file);
            // Opening a pipe could block for ever, and both the launcher and the router read the file.
            if (!Files.readAttributes(path, BasicFileAttributes.class).isRegularFile()) {
                throw unreadable(file, "not a regular file");
            }
            try (InputStream in = Files.newInputStream(path)) {
                byte[] bytes = in.readNBytes(maxBytes() + 1);
                if (bytes.length > maxBytes()) {
                    throw tooLarge(file);
                }
                return new ConfigText(file, decode(bytes));
            }
        } catch (NoSuchFileException e) {
            throw unreadable(file, "no such file");
        } catch (AccessDeniedException e) {
            throw unreadable(file, "permission denied for the user " + System.getProperty("user.name"));
        } catch (IOException | InvalidPathException e) {
            throw unreadable(file, String.valueOf(e.getMessage()));
        }
    }

    /** The YAML library tells the encoding. Its reader would refuse a comment in Latin-1, which does no harm. */
    public static String decode(byte[] bytes) {
        try (YamlUnicodeReader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
            reader.read(new char[0]);
            return new String(bytes, reader.getEncoding()).replace("\uFEFF", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Every file meets this limit first, so a bad value of any limit is reported here. */
    public static int maxBytes() {
        try {
            Stream.of(InputLimit.values()).forEach(InputLimit::value);
        } catch (IllegalArgumentException e) {
            throw new ConfigException(Origin.PROGRAM, "environment", String.valueOf(e.getMessage()));
        }
        return InputLimit.CONFIG_MIB.value() << 20;
    }

    public static ConfigException tooLarge(String file) {
        return unreadable(
                file, "larger than the limit of " + (maxBytes() >> 20) + " MiB" + InputLimit.CONFIG_MIB.remedy());
    }

    public Origin at(int line) {
        return new Origin(file, line);
    }

    /** The line with this number, counted from 1; empty past the end. */
    public String line(int number) {
        return text.lines().skip(number - 1L).findFirst().orElse("");
    }

    private static void checkLines(String file, String text) {
        int line = 1;
        int length = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\n') {
                line++;
                length = 0;
            } else if (++length > MAX_LINE_LENGTH) {
                throw new ConfigException(
                        new Origin(file, line), "line", "longer than the limit of " + MAX_LINE_LENGTH + " characters");
            } else if ((c != '\t' && Character.isISOControl(c)) || c >= 0xFFFE) {
                throw new ConfigException(
                        new Origin(file, line), "line", "not text: it holds the character U+%04X".formatted((int) c));
            }
        }
    }

    private static ConfigException unreadable(String file, String cause) {
        return new ConfigException(new Origin(file, 0), "cannot be read", cause);
    }
}
