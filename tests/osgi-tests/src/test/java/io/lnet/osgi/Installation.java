package io.lnet.osgi;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The distribution as a user has it: read-only, under a path with spaces, and run without root or a home directory. */
final class Installation {
    private static final boolean ROOT = new UnixSystem().getUid() == 0;
    private static final String NOBODY = "65534";

    private final Path directory;
    private final Path home;

    Installation(Path directory) throws IOException, InterruptedException {
        this.directory = directory;
        home = Distribution.unpackInto(Files.createDirectory(directory.resolve("read only")));
        Command.run("chmod", "a+rx", directory.toString(), home.getParent().toString())
                .output();
        Command.run("chmod", "-R", "a=rX", home.toString()).output();
    }

    Path home() {
        return home;
    }

    /** An empty directory that belongs to the user who runs the launchers. */
    Path newInstance() throws IOException, InterruptedException {
        Path instance = Files.createTempDirectory(directory, "my data");
        if (ROOT) {
            Command.run("chown", NOBODY, instance.toString()).output();
        }
        return instance;
    }

    ProcessBuilder launcher(Path instance, String name, String... arguments) {
        List<String> words = new ArrayList<>();
        if (ROOT) {
            words.addAll(List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        words.add(home.resolve("bin").resolve(name).toString());
        words.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(words).directory(instance.toFile());
        builder.environment().remove("HOME");
        builder.environment().put("LNET_DATA", instance.toString());
        builder.environment().put("LNET_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        return builder;
    }
}
