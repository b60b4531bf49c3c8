package io.lnet.rdmacore;

import io.lnet.verbs.PortCounters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reads the counters of a port's own link. Those of retries and sequence errors are left out, because one dead or lossy peer
 * raises them too.
 */
final class PortCounterFiles {
    private PortCounterFiles() {}

    /** Null where the driver has no such files, as with Soft-RoCE, or has a text in place of a number. */
    static @Nullable PortCounters read(Path device, int port) {
        Path counters = device.resolve("ports/" + port + "/counters");
        try {
            return new PortCounters(
                    number(counters.resolve("port_rcv_packets")), number(counters.resolve("port_rcv_errors")));
        } catch (IOException | NumberFormatException e) {
            return null;
        }
    }

    private static long number(Path file) throws IOException {
        return Long.parseUnsignedLong(Files.readString(file).strip());
    }
}
