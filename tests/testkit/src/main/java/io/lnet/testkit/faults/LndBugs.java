package io.lnet.testkit.faults;

import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiDriver;
import io.lnet.testkit.sim.PlannedBug;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a real LND throw in any method of its contracts. A throw around a call to the router stands for a bug in one of the
 * LND's own handlers. A site is named as in {@code before Lane.send} or {@code after LaneHost.arrive}.
 */
public final class LndBugs {
    private static final List<Class<?>> CONTRACTS =
            List.of(Lnd.class, LndDriver.class, NiDriver.class, Lane.class, LaneHost.class);

    /** They only describe an LND, or serve to report a bug. */
    private static final Set<String> SPARED =
            Set.of("Lnd.netType", "Lnd.isReloadable", "Lnd.packageName", "LaneHost.loop", "LaneHost.survived");

    /** A start that throws has to leave nothing behind, and no LND could lose a hold without losing its message too. */
    private static final Set<String> ONLY_BEFORE = Set.of("Lnd.attach", "LndDriver.start", "LaneHost.hold");

    private Predicate<String> throwsAt = site -> false;
    private int thrown;

    public static List<String> sites() {
        return CONTRACTS.stream()
                .flatMap(contract -> Stream.of(contract.getMethods()).map(method -> nameOf(contract, method)))
                .filter(name -> !SPARED.contains(name))
                .sorted()
                .flatMap(name -> ONLY_BEFORE.contains(name)
                        ? Stream.of("before " + name)
                        : Stream.of("before " + name, "after " + name))
                .toList();
    }

    public void throwWhere(Predicate<String> sites) {
        throwsAt = sites;
    }

    public int thrown() {
        return thrown;
    }

    public Lnd infest(Lnd real) {
        return Lnd.class.cast(wrap(Lnd.class, real));
    }

    @SuppressWarnings("ReferenceEquality") // A proxy equals only itself.
    private Object wrap(Class<?> contract, Object real) {
        return Proxy.newProxyInstance(
                contract.getClassLoader(), new Class<?>[] {contract}, (self, method, arguments) -> {
                    if (method.getName().equals("equals")) {
                        return self == arguments[0];
                    }
                    return call(contract, real, method, arguments);
                });
    }

    private @Nullable Object call(Class<?> contract, Object real, Method method, Object @Nullable [] arguments)
            throws Throwable {
        String name = nameOf(contract, method);
        boolean isSite = CONTRACTS.contains(contract)
                && !SPARED.contains(name)
                && !method.getDeclaringClass().equals(Object.class);
        if (arguments != null && arguments[0] instanceof LocalNi ni) {
            arguments[0] = wrap(LocalNi.class, ni);
        }
        throwIf(isSite, "before " + name);
        Object result;
        try {
            result = method.invoke(real, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
        throwIf(isSite && !ONLY_BEFORE.contains(name), "after " + name);
        return CONTRACTS.contains(method.getReturnType()) ? wrap(method.getReturnType(), result) : result;
    }

    private void throwIf(boolean isSite, String site) {
        if (isSite && throwsAt.test(site)) {
            thrown++;
            throw new PlannedBug(site);
        }
    }

    private static String nameOf(Class<?> contract, Method method) {
        return contract.getSimpleName() + "." + method.getName();
    }
}
