package io.lnet.config;

import io.lnet.config.model.HostAddress;
import io.lnet.config.model.InstalledLnds;
import java.net.Inet4Address;
import java.nio.file.Path;
import java.util.List;

/** Keeps this machine's interfaces out of a fuzzing run, so that it is the same run everywhere. */
public final class FixedHost {
    private FixedHost() {}

    /** It has no startup files, so nothing can be saved to the disk through it. */
    public static LustreFormat format() {
        List<HostAddress> addresses = List.of(
                new HostAddress("eth0", Inet4Address.ofLiteral("10.0.1.1")),
                new HostAddress("ib0", Inet4Address.ofLiteral("10.0.2.1")));
        return new LustreFormat(List.of(), () -> addresses, Path.of("/sys"), InstalledLnds::outsideAContainer);
    }
}
