package io.lnet.bench;

import io.lnet.api.Nid;
import java.io.IOException;
import java.util.List;

/** The faults of {@link Endurance}, each of which may cost messages. */
final class Ordeals {
    private Ordeals() {}

    /** Something done to the network. */
    @FunctionalInterface
    interface Step {
        void take() throws IOException;
    }

    /**
     * A fault and its repair.
     *
     * @param spared the nodes that must not lose a message to it
     */
    record Ordeal(String name, Step begin, Step end, List<RemoteNode> spared) {}

    static List<Ordeal> of(
            Switchboard board, Nid front, Nid rail, RemoteNode tcp, RemoteNode o2ib, List<RemoteNode> bystanders) {
        return List.of(
                unplugging("unplug a router rail", board, rail, List.of()),
                new Ordeal("kill the tcp node", () -> tcp.signal("KILL"), tcp::revive, bystanders),
                unplugging("unplug the o2ib node", board, o2ib.nid(), bystanders),
                new Ordeal("freeze the tcp node", () -> tcp.signal("STOP"), () -> tcp.signal("CONT"), bystanders),
                unplugging("unplug the router's tcp", board, front, List.of()),
                new Ordeal("kill the o2ib node", () -> o2ib.signal("KILL"), o2ib::revive, bystanders),
                new Ordeal("silence a router rail", () -> board.silence(rail), board::loseNothing, List.of()),
                new Ordeal("freeze the o2ib node", () -> o2ib.signal("STOP"), () -> o2ib.signal("CONT"), bystanders),
                unplugging("unplug the tcp node", board, tcp.nid(), bystanders));
    }

    private static Ordeal unplugging(String name, Switchboard board, Nid nid, List<RemoteNode> spared) {
        return new Ordeal(name, () -> board.setPlugged(nid, false), () -> board.setPlugged(nid, true), spared);
    }
}
