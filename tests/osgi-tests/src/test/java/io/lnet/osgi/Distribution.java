package io.lnet.osgi;

import java.io.IOException;
import java.nio.file.Path;

/** The tarball that the build made. */
final class Distribution {
    private Distribution() {}

    static Path tarball() {
        return Path.of(System.getProperty("lnet.tarball")).normalize();
    }

    /** Returns the home of the unpacked distribution. */
    static Path unpackInto(Path directory) throws IOException, InterruptedException {
        Command.run("tar", "-xzf", tarball().toString(), "--no-same-owner", "-C", directory.toString())
                .output();
        return directory.resolve("lnet-router");
    }
}
