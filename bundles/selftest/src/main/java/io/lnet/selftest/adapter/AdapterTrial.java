package io.lnet.selftest.adapter;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Platform;
import io.lnet.api.memory.Slab;
import io.lnet.internal.selftest.AdapterSelftest;
import io.lnet.verbs.Device;
import io.lnet.verbs.VerbsProvider;
import java.io.IOException;
import java.net.Inet4Address;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;

/** One run of the checks and measurements, on a thread that may wait. It needs no container. */
public final class AdapterTrial {
    private final Map<String, String> facts = new LinkedHashMap<>();
    private final List<AdapterSelftest.Check> results = new ArrayList<>();
    private final Map<String, Long> figures = new LinkedHashMap<>();

    private AdapterTrial() {}

    public static AdapterSelftest.Report run(Platform platform, VerbsProvider provider, Inet4Address address) {
        AdapterTrial test = new AdapterTrial();
        test.facts.put("provider", provider.name());
        test.facts.put("kernel", System.getProperty("os.version") + " on " + System.getProperty("os.arch"));
        List<Slab> slabs = new ArrayList<>();
        try {
            while (slabs.size() < 2) {
                slabs.add(Loopback.await(platform.memory().allocateForPayloads(AdapterChecks.MIB)));
            }
            test.run(Loopback.call(platform.control(), () -> provider.open(platform, address)), address, slabs);
        } catch (Loopback.Failure e) {
            test.results.add(new AdapterSelftest.Check("the device opens", String.valueOf(e.getMessage())));
        } finally {
            // After the connections have been destroyed there.
            platform.control().execute(() -> slabs.forEach(platform.memory()::free));
        }
        return new AdapterSelftest.Report(test.facts, test.results, test.figures);
    }

    private void run(Device device, Inet4Address address, List<Slab> slabs) {
        EventLoop loop = device.platform().control();
        try (Loopback loopback = Loopback.call(loop, () -> openOrClose(device))) {
            AdapterChecks checks = new AdapterChecks(loopback, address, slabs.getFirst(), slabs.getLast());
            if (check(loopback, "it connects to itself", checks::connect)) {
                checkAll(checks);
                measureAll(loopback, new AdapterRates(checks, loop));
            }
            facts.put("device", device.attributes().name());
            facts.put("max_queue_depth", Integer.toString(device.attributes().maxQueueDepth()));
            facts.putAll(loopback.call(device::describe));
        }
    }

    private static Loopback openOrClose(Device device) throws IOException {
        try {
            return new Loopback(device);
        } catch (IOException e) {
            device.close();
            throw e;
        }
    }

    private void checkAll(AdapterChecks checks) {
        Loopback loopback = checks.loopback;
        check(loopback, "sends arrive whole", checks::sends);
        check(loopback, "a write is in place before the send behind it", () -> checks.writeIn(1));
        check(loopback, "so is one in 256 fragments", () -> checks.writeIn(Loopback.MOST_WRITES));
        check(loopback, "a dead key is refused", checks::deadKey);
        check(loopback, "a write that starts before its key is refused", () -> checks.writeOutside(-1));
        check(loopback, "a write that ends beyond its key is refused", () -> checks.writeOutside(1));
        check(loopback, "a reject brings its reason", checks::reject);
        check(loopback, "a missing listener is recognised", checks::noListener);
        check(loopback, "a disconnect is heard, and flushes the work", checks::disconnect);
    }

    private void measureAll(Loopback loopback, AdapterRates rates) {
        measure(loopback, "write_MB_per_s", () -> rates.writesOfAMib() * AdapterChecks.MIB / 1e6);
        measure(loopback, "sends_per_s", rates::smallSends);
        measure(loopback, "key_open_and_revoke_ns", () -> 1e9 / rates.keys(true));
        measure(loopback, "keys_per_s", () -> rates.keys(false));
    }

    private void measure(Loopback loopback, String name, DoubleSupplier figure) {
        String failure = attempt(loopback, () -> figures.put(name, Math.round(figure.getAsDouble())));
        if (!failure.isEmpty()) {
            results.add(new AdapterSelftest.Check("it can measure " + name, failure));
        }
    }

    private boolean check(Loopback loopback, String name, Runnable check) {
        String failure = attempt(loopback, check);
        results.add(new AdapterSelftest.Check(name, failure));
        return failure.isEmpty();
    }

    private static String attempt(Loopback loopback, Runnable step) {
        try {
            step.run();
            return "";
        } catch (Loopback.Failure e) {
            return String.valueOf(e.getMessage());
        } finally {
            loopback.reset();
        }
    }
}
