package io.lnet.lnetctl;

import io.lnet.lnetctl.client.ProcessConsole;
import io.lnet.lnetctl.command.Lnetctl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Writes the manual pages for a package. Its arguments are a directory, the program's name and its version. */
public final class ManualPageWriter {
    private ManualPageWriter() {}

    public static void main(String[] args) throws IOException {
        try (ProcessConsole console = new ProcessConsole(List.of(), false)) {
            for (Map.Entry<String, String> page :
                    Lnetctl.manualPages(args[1], args[2], console).entrySet()) {
                Files.writeString(Path.of(args[0], page.getKey()), page.getValue());
            }
        }
    }
}
