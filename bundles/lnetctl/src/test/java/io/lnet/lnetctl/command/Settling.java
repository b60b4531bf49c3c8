package io.lnet.lnetctl.command;

import io.lnet.testkit.sim.SimulatedNetwork;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A command blocks, so the simulation must have answered before it gets the future. */
final class Settling {
    private Settling() {}

    static <T> T of(SimulatedNetwork network, Class<T> type, T service) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, values) -> {
                    Object answer = method.invoke(service, values);
                    if (answer instanceof CompletableFuture<?> future) {
                        network.runUntil(future::isDone, Duration.ofMinutes(1));
                    }
                    return answer;
                }));
    }
}
