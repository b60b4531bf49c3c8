package io.lnet.simulation;

import java.util.function.Consumer;

/** Everything that may happen to a node. Those that are harmless must not cost a message. */
enum Disturbance {
    SLOW_LINK(true, episode -> new LinkFaults(episode).slow()),
    SCARCE_BUFFERS(true, episode -> new AdminChanges(episode).shrinkPools()),
    RETUNE(true, episode -> new AdminChanges(episode).retune()),
    POLICY_SWAP(true, episode -> new AdminChanges(episode).swapPolicy()),
    BROKEN_POLICY(true, episode -> new AdminChanges(episode).installBrokenPolicy()),
    RELOAD(true, episode -> new Reloads(episode).replace()),
    FAILED_RELOAD(true, episode -> new Reloads(episode).failToReplace()),
    RELOAD_WITH_GAP(true, episode -> new Reloads(episode).leaveAGap()),
    DOUBLED_AND_LATE_COMPLETIONS(true, episode -> new DeviceFaults(episode).repeatCompletions()),
    DOUBLED_AND_LATE_CM_EVENTS(true, episode -> new DeviceFaults(episode).repeatCmEvents()),
    STRAY_EVENTS(true, episode -> new DeviceFaults(episode).raiseStrayEvents()),

    LINK_DOWN(false, episode -> new LinkFaults(episode).takeDown()),
    BLACK_HOLE(false, episode -> new LinkFaults(episode).blackHole()),
    LOSSY_LINK(false, episode -> new LinkFaults(episode).losePackets()),
    RESET(false, episode -> new LinkFaults(episode).reset()),
    DEAD_PORT(false, episode -> new DeviceFaults(episode).killPort()),
    DEVICE_REMOVAL(false, episode -> new DeviceFaults(episode).remove()),
    FAILING_DEVICE(false, episode -> new DeviceFaults(episode).failWork()),
    FAILING_HANDSHAKES(false, episode -> new DeviceFaults(episode).failHandshakes()),
    THROWING_LND(false, episode -> new Reloads(episode).installThrowingLnd()),
    RESTART(false, episode -> new HostFaults(episode).restart()),
    CRASH(false, episode -> new HostFaults(episode).crash()),
    NO_MEMORY(false, episode -> new HostFaults(episode).refuseMemory()),
    MISSING_LISTENER(false, episode -> new AdminChanges(episode).deleteNi()),
    DRAIN(false, episode -> new AdminChanges(episode).drain()),
    FORGOTTEN_PEER(false, episode -> new AdminChanges(episode).forgetPeer()),
    FAULT_RULE(false, episode -> new AdminChanges(episode).addFaultRule());

    final boolean harmless;

    @SuppressWarnings("ImmutableEnumChecker") // Each is a lambda that captures nothing.
    private final Consumer<Episode> start;

    Disturbance(boolean harmless, Consumer<Episode> start) {
        this.harmless = harmless;
        this.start = start;
    }

    void start(Episode episode) {
        start.accept(episode);
    }
}
