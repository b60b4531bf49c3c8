package io.lnet.selftest.lst;

import io.lnet.api.io.Platform;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.Management;
import io.lnet.internal.endpoint.Endpoint;
import io.lnet.internal.selftest.Selftest;
import io.lnet.internal.selftest.SelftestPlan;
import io.lnet.internal.selftest.SelftestRun;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs an {@link LstNode} for as long as a router runs. */
@Component(immediate = true, service = Selftest.class)
public final class LstComponent implements Selftest {
    private static final Logger LOG = LoggerFactory.getLogger(LstComponent.class);
    private static final int LEAVE_SECONDS = 3;

    private final LstNode node;

    @Activate
    public LstComponent(
            @Reference Platform platform,
            @Reference Endpoint endpoint,
            @Reference Administration router,
            @Reference Management management) {
        node = new LstNode(platform, endpoint, router, management);
    }

    @Override
    public SelftestRun start(SelftestPlan plan) {
        return node.start(plan);
    }

    @Deactivate
    void deactivate() {
        try {
            node.leave().get(LEAVE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            LOG.warn("A selftest session on another node is left to expire: {}", e.toString());
        } finally {
            node.close();
        }
    }
}
