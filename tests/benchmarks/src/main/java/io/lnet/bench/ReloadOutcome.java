package io.lnet.bench;

/** What {@code lnetctl lnd reload} printed. */
record ReloadOutcome(long connections, long transfers, double pauseMs) {
    static ReloadOutcome ofReloading(RouterProcess router, String lnd) {
        return parse(router.call("lnd", "reload", lnd));
    }

    static ReloadOutcome parse(String yaml) {
        return new ReloadOutcome(
                RouterCounters.read(yaml, "connections"),
                RouterCounters.read(yaml, "transfers"),
                RouterCounters.read(yaml, "pause_us") / 1e3);
    }
}
