package io.lnet.lnetctl.client;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;

/** Sends its arguments to the router in the directory {@code lnet.data}, and relays the outcome. */
public final class Main {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private Main() {}

    public static void main(String[] args) throws InterruptedException {
        String directory = System.getProperty("lnet.data");
        Reply reply = directory == null
                ? Reply.failure("no instance directory is given; run java with -Dlnet.data=DIR")
                : Client.call(directory, JarArgument.absolute(List.of(args)), PATIENCE);
        System.out.writeBytes(reply.out().getBytes(StandardCharsets.UTF_8));
        boolean lost = System.out.checkError();
        System.err.writeBytes(reply.err().getBytes(StandardCharsets.UTF_8));
        System.err.flush();
        // Output that was cut short, say by a full disk, must not pass for a whole one. Halt skips exit's logging.
        Runtime.getRuntime().halt(lost && reply.status() == 0 ? 1 : reply.status());
    }
}
