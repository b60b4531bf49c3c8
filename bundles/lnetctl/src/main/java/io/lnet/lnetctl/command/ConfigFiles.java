package io.lnet.lnetctl.command;

import io.lnet.api.config.ConfigFormat;
import io.lnet.api.config.ConfigSource;
import io.lnet.api.config.ParsedConfig;
import io.lnet.api.config.RouterConfig;
import io.lnet.lnetctl.client.Console;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The configuration files that a command names. They are the user's, so they come and go through the console. */
record ConfigFiles(Invocation invocation) {
    ConfigFormat format() {
        return invocation.service(ConfigFormat.class);
    }

    ConfigSource read(String file) {
        invocation.requireAdministrator("reading a file");
        byte[] bytes = invocation.onConsole(console -> console.read(file));
        // The byte-order mark of UTF-16 is FE FF or FF FE, and UTF-8 has neither byte.
        boolean wide =
                bytes.length > 1 && bytes[0] + bytes[1] == (byte) 0xFE + (byte) 0xFF && bytes[0] < 0 && bytes[1] < 0;
        String text = new String(bytes, wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
        return new ConfigSource(file.equals(Console.STANDARD_INPUT) ? "standard input" : file, text);
    }

    void write(String file, String text) {
        if (file.equals(Console.STANDARD_INPUT)) {
            invocation.out().print(text);
            return;
        }
        invocation.requireAdministrator("writing a file");
        invocation.onConsole(console -> {
            console.write(file, text);
            return true;
        });
    }

    /** What these files say, or with null those that the router started with. */
    RouterConfig parse(@Nullable List<String> files) {
        ParsedConfig parsed = format().parse(
                        files == null
                                ? startupFiles().stream().map(format()::read).toList()
                                : files.stream().map(this::read).toList());
        parsed.warnings().forEach(invocation::warn);
        return parsed.config();
    }

    List<String> startupFiles() {
        List<String> files = format().startupFiles();
        Arguments.require(!files.isEmpty(), "the router was not started from a file, so name one");
        return files;
    }
}
