package io.lnet.lnetctl;

import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.LndAdministration;
import io.lnet.internal.admin.LndReloader;
import io.lnet.internal.admin.Management;
import io.lnet.internal.config.ConfigFormat;
import io.lnet.internal.host.RouterPlatform;
import io.lnet.internal.observe.Captures;
import io.lnet.internal.observe.EventHistory;
import io.lnet.internal.observe.TrafficAccounts;
import io.lnet.internal.selftest.AdapterSelftest;
import io.lnet.internal.selftest.Selftest;
import io.lnet.lnetctl.command.Lnetctl;
import io.lnet.lnetctl.command.Services;
import io.lnet.lnetctl.doctor.HostLimits;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the control socket in the directory {@code lnet.data} for as long as a router runs. */
@Component(immediate = true, service = Services.class)
public final class ControlComponent implements Services {
    private static final Logger LOG = LoggerFactory.getLogger(ControlComponent.class);
    private static final Duration TRANSFER_LIMIT = Duration.ofSeconds(10);

    private final Services fixed;
    private @Nullable ControlServer server;

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    volatile @Nullable ConfigFormat format;

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    volatile @Nullable LndReloader reloader;

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    volatile @Nullable Selftest selftest;

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    volatile @Nullable AdapterSelftest adapterSelftest;

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    volatile @Nullable TrafficAccounts traffic;

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    volatile @Nullable Captures captures;

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    volatile @Nullable EventHistory events;

    @Activate
    public ControlComponent(
            BundleContext context,
            @Reference Administration router,
            @Reference Management management,
            @Reference LndAdministration lnds,
            @Reference RouterPlatform platform) {
        fixed = Services.of(
                router, management, lnds, platform.routing(), platform.interfaces(), new HostLimits(Path.of("/proc")));
        String directory = context.getProperty("lnet.data");
        if (directory == null) {
            return;
        }
        try {
            server = new ControlServer(directory, new Lnetctl(this)::run, TRANSFER_LIMIT);
        } catch (IOException e) {
            // The message of a file system's exception may be no more than the path.
            LOG.error("lnetctl will not work: {}", e instanceof FileSystemException ? e.toString() : e.getMessage());
        }
    }

    @Override
    public <T> @Nullable T find(Class<T> type) {
        T optional = Services.of(format, reloader, selftest, adapterSelftest, traffic, captures, events)
                .find(type);
        return optional != null ? optional : fixed.find(type);
    }

    @Deactivate
    void deactivate() throws IOException {
        if (server != null) {
            server.close();
        }
    }
}
