package io.lnet.router.platform;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The host's limits on socket buffers. */
final class SocketLimits {
    private SocketLimits() {}

    /** The value of that key of {@code net.core}, or 0 where this namespace does not show it. */
    static long of(String key) {
        try {
            return Long.parseLong(
                    Files.readAllLines(Path.of("/proc/sys/net/core", key)).getFirst());
        } catch (IOException e) {
            return 0;
        }
    }
}
