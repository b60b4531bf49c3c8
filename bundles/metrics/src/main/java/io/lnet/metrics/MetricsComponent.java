package io.lnet.metrics;

import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.LndAdministration;
import io.lnet.internal.admin.Management;
import io.lnet.internal.admin.Timekeeper;
import io.lnet.internal.observe.Grouping;
import io.lnet.internal.observe.TrafficAccounts;
import io.lnet.internal.observe.TrafficReport;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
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

/** Listens where the framework property {@code lnet.metrics} or Configuration Admin's {@code listen} says, if either does. */
@Component(
        service = {},
        configurationPid = "io.lnet.metrics")
public final class MetricsComponent {
    private static final Logger LOG = LoggerFactory.getLogger(MetricsComponent.class);

    private @Nullable MetricsServer server;

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    volatile @Nullable TrafficAccounts traffic;

    @Activate
    public MetricsComponent(
            BundleContext context,
            Map<String, Object> settings,
            @Reference Administration router,
            @Reference Management management,
            @Reference LndAdministration lnds,
            @Reference Timekeeper timekeeper) {
        String listen = context.getProperty("lnet.metrics");
        if (listen == null || listen.isEmpty()) {
            listen = settings.getOrDefault("listen", "").toString().strip();
        }
        if (listen.isEmpty()) {
            return;
        }
        Object jobsAndUsers = settings.getOrDefault("jobs", "");
        List<Grouping> groupings =
                TrafficMetrics.groupings(jobsAndUsers.toString().strip().matches("(?i)1|true|yes|on"));
        try {
            InetSocketAddress address = MetricsServer.address(listen);
            server = new MetricsServer(
                    address,
                    new Scrape.Sources(
                            router,
                            management,
                            lnds,
                            timekeeper,
                            () -> ask(groupings),
                            context.getBundle().getVersion().toString()));
            LOG.info("Metrics are at http://{}:{}/metrics", address.getHostString(), address.getPort());
        } catch (IOException e) {
            LOG.error("Metrics are off: cannot listen on '{}': {}", listen, e.getMessage());
        }
    }

    private List<CompletableFuture<TrafficReport>> ask(List<Grouping> groupings) {
        TrafficAccounts accounts = traffic;
        return accounts == null
                ? List.of()
                : groupings.stream().map(accounts::report).toList();
    }

    @Deactivate
    void deactivate() {
        if (server != null) {
            server.close();
        }
    }
}
