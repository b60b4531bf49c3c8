package io.lnet.simulation;

import io.lnet.testkit.sim.Dice;
import io.lnet.testkit.sim.SimulatedNetwork;
import java.time.Duration;

/** What goes wrong between hosts. */
record LinkFaults(Episode episode) {
    void slow() {
        Rail rail = episode.anyRail();
        Dice dice = episode.dice;
        if (dice.oneIn(2)) {
            Duration delay = rail.latency.plusNanos(dice.anyScale(episode.isLossless() ? 50_000_000 : 3_000_000_000L));
            episode.begin(rail.nid + " is delayed by " + delay);
            network().delay(rail.address(), delay);
        } else {
            long rate = (episode.isLossless() ? 5_000_000 : 20_000) + dice.anyScale(100_000_000);
            episode.begin(rail.nid + " carries " + rate + " bytes a second");
            network().throttle(rail.address(), rate);
        }
        episode.atEnd(() -> episode.site.mend(rail));
    }

    void takeDown() {
        Rail rail = episode.anyRail();
        episode.begin(rail.nid);
        episode.node.setLink(rail, false);
        episode.atEndIfRunning(() -> episode.node.setLink(rail, true));
    }

    void blackHole() {
        Rail rail = episode.anyRail();
        episode.begin(rail.nid);
        network().blackHole(rail.address());
        episode.atEnd(() -> episode.site.mend(rail));
    }

    void losePackets() {
        Rail rail = episode.anyRail();
        int percent = episode.dice.between(1, 50);
        episode.begin(rail.nid + " loses " + percent + "%");
        network().lose(rail.address(), percent);
        episode.atEnd(() -> episode.site.mend(rail));
    }

    void reset() {
        Rail rail = episode.anyRail();
        episode.begin(rail.nid);
        network().resetConnections(rail.address());
    }

    private SimulatedNetwork network() {
        return episode.world.network();
    }
}
