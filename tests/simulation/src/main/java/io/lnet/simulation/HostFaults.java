package io.lnet.simulation;

/** What goes wrong with a whole host. */
record HostFaults(Episode episode) {
    void restart() {
        episode.begin("it stops in order");
        episode.site.stop(episode.node, () -> episode.atEnd(this::boot));
    }

    /** While the power is off, nothing answers at its addresses. */
    void crash() {
        boolean killed = episode.dice.oneIn(2);
        episode.begin(killed ? "it is killed" : "its power is cut");
        if (!killed) {
            episode.node.plan.rails.forEach(rail -> episode.node.setLink(rail, false));
        }
        episode.node.crash(killed);
        episode.atEnd(this::boot);
    }

    void refuseMemory() {
        if (episode.node.plan.isRouter) {
            episode.begin("its pools cannot grow");
            episode.world.log().expect("No memory for more than");
            episode.node.host.refusePayloadMemory(true);
            episode.atEnd(() -> episode.node.host.refusePayloadMemory(false));
        }
    }

    private void boot() {
        episode.site.boot(episode.node.plan, episode.dice);
    }
}
