package io.lnet.router.admin;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.internal.admin.Explanation;
import io.lnet.internal.admin.PolicyReport;
import io.lnet.internal.admin.Selection;
import io.lnet.internal.admin.SelectionException;
import io.lnet.internal.config.UdspRule;
import io.lnet.internal.host.RouterPlatform;
import io.lnet.router.path.DryRunChooser;
import io.lnet.router.policy.Policies;
import io.lnet.router.policy.Sandbox;
import io.lnet.router.table.Tables;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Answers tools about policies, on the control loop. It never waits for a data loop, which a policy may be holding. */
public record RouterSelection(RouterPlatform platform, Tables tables, Policies registry) implements Selection {
    @Override
    public CompletableFuture<PolicyReport> policies() {
        return CompletableFuture.supplyAsync(registry::report, platform.control());
    }

    @Override
    public CompletableFuture<Void> choose(String policy, @Nullable NetId net) {
        return CompletableFuture.allOf().thenComposeAsync(ready -> registry.choose(policy, net), platform.control());
    }

    @Override
    public CompletableFuture<Explanation> explain(Nid destination) {
        return CompletableFuture.allOf()
                .thenComposeAsync(ready -> dryRun(destination), platform.control())
                .thenApply(found -> found.orElseThrow(
                        () -> new SelectionException("no usable NI or live route leads to " + destination)));
    }

    @Override
    public List<UdspRule> udsp() {
        return tables.udsp().rules();
    }

    private CompletableFuture<Optional<Explanation>> dryRun(Nid destination) {
        if (destination.equals(Nid.LOOPBACK) || tables.topology().isLocal(destination)) {
            throw new SelectionException(destination + " is this node, so no interface is chosen");
        }
        DryRunChooser dryRun = new DryRunChooser(tables, registry.assignment());
        long nowNs = platform.control().nowNs();
        return new Sandbox(platform)
                .call("the policy could not explain", () -> dryRun.explain(destination, platform.interfaces(), nowNs));
    }
}
