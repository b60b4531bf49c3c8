package io.lnet.router.ni;

import io.lnet.api.NetType;
import io.lnet.api.lnd.Lnd;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An LND that the router has been offered. It describes itself once, so one that throws at that is never used. */
final class InstalledLnd {
    final Lnd lnd;
    final String version;
    final NetType netType;
    final boolean isReloadable;
    boolean refusedVacancy;

    @Nullable
    String lastException;

    private final String classPrefix;

    InstalledLnd(Lnd lnd, String version) {
        this.lnd = lnd;
        this.version = version;
        netType = lnd.netType();
        isReloadable = lnd.isReloadable();
        classPrefix = lnd.packageName() + ".";
    }

    boolean wasRunningIn(Throwable failure) {
        return Stream.of(failure.getStackTrace())
                .anyMatch(frame -> frame.getClassName().startsWith(classPrefix));
    }
}
