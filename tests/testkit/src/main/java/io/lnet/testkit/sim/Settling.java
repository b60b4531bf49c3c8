package io.lnet.testkit.sim;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.concurrent.CompletableFuture;

/** Lets a caller that blocks, such as a command, use a service of a simulated node. */
public final class Settling {
    private Settling() {}

    /** The same service, but each call runs the network until the future that it returns is done. */
    public static <T> T of(SimulatedNetwork network, Class<T> type, T service) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (_, method, values) -> {
            try {
                Object answer = method.invoke(service, values);
                if (answer instanceof CompletableFuture<?> future) {
                    network.runUntil(future::isDone, SimulatedNetwork.AWAIT_LIMIT);
                }
                return answer;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }));
    }
}
