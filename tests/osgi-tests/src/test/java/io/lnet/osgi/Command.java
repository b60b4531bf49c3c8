package io.lnet.osgi;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** A program that has run to its end. */
record Command(int status, String out, String err) {
    /** Reached only when something hangs. */
    static final int PATIENCE_SECONDS = 120;

    static Command run(String... words) throws IOException, InterruptedException {
        return run(new ProcessBuilder(words));
    }

    static Command run(ProcessBuilder builder) throws IOException, InterruptedException {
        Path out = Files.createTempFile("lnet", ".out");
        Path err = Files.createTempFile("lnet", ".err");
        Process process =
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        try {
            if (!process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
                throw new AssertionError(
                        builder.command().getLast() + " hangs: " + Files.readString(out) + Files.readString(err));
            }
            return new Command(process.exitValue(), Files.readString(out), Files.readString(err));
        } finally {
            process.destroyForcibly();
            Files.delete(out);
            Files.delete(err);
        }
    }

    /** The output of a program that must have succeeded. */
    String output() {
        if (status != 0) {
            throw new AssertionError("exit status " + status + ": " + out + err);
        }
        return out;
    }
}
