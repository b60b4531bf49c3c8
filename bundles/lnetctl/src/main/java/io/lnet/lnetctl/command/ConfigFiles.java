package io.lnet.lnetctl.command;

import io.lnet.internal.config.ConfigFormat;
import io.lnet.internal.config.ConfigSource;
import io.lnet.internal.config.ParsedConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.lnetctl.client.Console;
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
        return format().decode(file.equals(Console.STANDARD_INPUT) ? "standard input" : file, bytes);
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
        format().absentFromHost(parsed.config()).forEach(invocation::warn);
        return parsed.config();
    }

    List<String> startupFiles() {
        List<String> files = format().startupFiles();
        Arguments.require(!files.isEmpty(), "the router was not started from a file, so name one");
        return files;
    }
}
