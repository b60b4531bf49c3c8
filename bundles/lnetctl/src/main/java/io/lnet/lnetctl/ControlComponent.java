package io.lnet.lnetctl;

import io.lnet.api.admin.Administration;
import io.lnet.api.admin.LndAdministration;
import io.lnet.api.admin.LndReloader;
import io.lnet.api.config.RouterConfig;
import io.lnet.lnetctl.command.LndServices;
import io.lnet.lnetctl.command.Lnetctl;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the control socket in the directory {@code lnet.data} for as long as a router runs. */
@Component(service = {})
public final class ControlComponent {
    private static final Logger LOG = LoggerFactory.getLogger(ControlComponent.class);
    private static final Duration TRANSFER_LIMIT = Duration.ofSeconds(10);

    private @Nullable ControlServer server;

    @Reference(cardinality = ReferenceCardinality.OPTIONAL)
    volatile @Nullable LndReloader reloader;

    @Activate
    public ControlComponent(
            BundleContext context,
            @Reference Administration router,
            @Reference RouterConfig config,
            @Reference LndAdministration lnds) {
        String directory = context.getProperty("lnet.data");
        if (directory == null) {
            return;
        }
        try {
            server = new ControlServer(
                    directory,
                    new Lnetctl(router, config).withLnds(new LndServices(lnds, () -> Optional.ofNullable(reloader)))
                            ::run,
                    TRANSFER_LIMIT);
        } catch (IOException e) {
            // The message of a file system's exception may be no more than the path.
            LOG.error("lnetctl will not work: {}", e instanceof FileSystemException ? e.toString() : e.getMessage());
        }
    }

    @Deactivate
    void deactivate() throws IOException {
        if (server != null) {
            server.close();
        }
    }
}
