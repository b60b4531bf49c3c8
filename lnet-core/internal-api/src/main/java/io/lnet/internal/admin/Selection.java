package io.lnet.internal.admin;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.internal.config.UdspRule;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** How a running router chooses among rails. Any thread may call; the futures complete on a loop. */
public interface Selection {
    /** It answers even while a data loop hangs. */
    CompletableFuture<PolicyReport> policies();

    /**
     * Chooses the policy of a net, or with null that of the node; {@link io.lnet.api.policy.PolicyNames#DEFAULT} withdraws
     * the choice. A policy that was refused or set aside gets a new trial. If the name or the net is unknown or the trial
     * fails, nothing changes and the future fails with a {@link SelectionException} that says why.
     */
    CompletableFuture<Void> choose(String policy, @Nullable NetId net);

    /**
     * How a message to that NID would go now: a forwarded one if routing is on, or else the node's own. It sends nothing and
     * changes nothing. It fails with a {@link SelectionException} if there is no path.
     */
    CompletableFuture<Explanation> explain(Nid destination);

    /** The rules in force, in order. */
    List<UdspRule> udsp();
}
