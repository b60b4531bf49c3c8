package io.lnet.internal.selftest;

import java.net.Inet4Address;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Connects an RDMA device to itself, and tries what the router depends on. Any thread may call. */
public interface AdapterSelftest {
    /**
     * One thing that was tried.
     *
     * @param failure empty if it passed
     */
    record Check(String name, String failure) {}

    /** The maps keep their order, and a figure's name ends in its unit. */
    record Report(Map<String, String> facts, List<Check> checks, Map<String, Long> figures) {
        public boolean hasPassed() {
            return checks.stream().allMatch(check -> check.failure().isEmpty());
        }
    }

    /** Tests the device of that verbs provider that has the address. It fails with EBUSY while another test runs. */
    CompletableFuture<Report> run(String provider, Inet4Address address);
}
