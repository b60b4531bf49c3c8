package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.support.CapturedLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A simulated network with its nodes and their log. Closing it stops the nodes and checks that nothing leaked. */
final class Scene implements AutoCloseable {
    final SimulatedNetwork network;

    private final int loops;
    private final List<TestNode> nodes = new ArrayList<>();
    private final CapturedLog log;

    Scene(long seed, int loops) {
        this.loops = loops;
        network = new SimulatedNetwork(seed);
        log = CapturedLog.start();
    }

    static Nid nid(int host) {
        return Nid.parse("127.0.1." + host + "@o2ib");
    }

    /** A node that is not yet started. */
    TestNode node(int host) {
        return node(nid(host));
    }

    TestNode node(Nid nid) {
        nodes.add(new TestNode(network, loops, nid));
        return nodes.getLast();
    }

    ScriptedPeer peer(int host) {
        return new ScriptedPeer(network, nid(host));
    }

    void pass(int seconds) {
        network.advance(Duration.ofSeconds(seconds));
    }

    List<String> log() {
        return log.lines();
    }

    @Override
    public void close() {
        try {
            nodes.forEach(TestNode::stopAndCheckThatNothingLeaked);
            assertThat(log()).noneMatch(line -> line.contains("Cannot destroy") || line.contains("Cannot free"));
        } finally {
            log.close();
            network.close();
        }
    }
}
