package io.lnet.router.platform;

import io.lnet.api.io.Platform;
import io.lnet.testkit.sim.SimulatedNetwork;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;

class SimulatedPlatformTest extends PipeContract {
    private final SimulatedNetwork network = new SimulatedNetwork(988);
    private final Platform platform = network.addHost(2);

    @AfterEach
    void close() {
        network.close();
    }

    @Override
    Platform platform() {
        return platform;
    }

    @Override
    <T> T await(CompletableFuture<T> future) {
        return network.await(future);
    }
}
