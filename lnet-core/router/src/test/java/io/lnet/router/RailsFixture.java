package io.lnet.router;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.policy.SelectionPolicy;
import io.lnet.internal.admin.PolicyReport;
import io.lnet.internal.admin.Selection;
import io.lnet.internal.config.RouterConfig;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;

/** Two nodes with two rails each. */
abstract class RailsFixture extends NetworkFixture {
    static final String[] NEAR = {"127.0.1.1@tcp", "127.0.1.2@tcp"};
    static final String[] FAR = {"127.0.1.3@tcp", "127.0.1.4@tcp"};

    TestNode near;
    Selection selection;
    private final List<CompletableFuture<TestNode.Outcome>> started = new ArrayList<>();

    void startBoth(RouterConfig nearConfig, String... farNids) {
        near = start(nearConfig);
        selection = near.router.administration().selection();
        start(config(farNids));
        near.put(farNids[0], 1);
    }

    void startBoth() {
        startBoth(config(NEAR), FAR);
    }

    /** Sends some messages one after another, and returns their first hops. */
    List<MemoryFabric.Hop> send(String nid, int count) {
        fabric.hops.clear();
        for (int i = 0; i < count; i++) {
            assertThat(near.post(nid)).isZero();
        }
        return fabric.requests().stream()
                .filter(hop -> hop.from().is(hop.header().source()))
                .toList();
    }

    List<String> sources(int count) {
        return send(FAR[0], count).stream().map(hop -> hop.from().toString()).toList();
    }

    List<String> nextHops(String nid, int count) {
        return send(nid, count).stream().map(hop -> hop.to().toString()).toList();
    }

    /** Starts a PUT of 100 bytes, which must have succeeded when the test ends. */
    void startPut() {
        started.add(near.startPut(FAR[0], 100));
    }

    @AfterEach
    void everyPutArrives() {
        fabric.unstall();
        started.forEach(put -> assertThat(network.await(put).errno).isZero());
    }

    void bind(SelectionPolicy... policies) {
        Arrays.stream(policies).forEach(near.router::bind);
        network.runUntilIdle();
    }

    void choose(String name) {
        network.await(selection.choose(name, null));
    }

    void serveWith(SelectionPolicy policy) {
        bind(policy);
        choose(policy.name());
    }

    PolicyReport report() {
        return network.await(selection.policies());
    }
}
