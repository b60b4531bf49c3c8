package io.lnet.lnd.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.io.HostInterface;
import io.lnet.api.io.Platform;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.lnd.support.Counters;
import io.lnet.api.message.Header;
import io.lnet.lnd.tcp.state.Counter;
import io.lnet.testkit.lnd.FakeRouter;
import io.lnet.testkit.lnd.RecordedMessage;
import io.lnet.testkit.sim.SimulatedNetwork;
import java.util.List;
import java.util.stream.IntStream;

/** The tcp LND, with a tap on its sockets. */
final class RecordingNode extends FakeRouter {
    final SocketTap tap = new SocketTap(platform);
    boolean arrivalsWait;
    int bytesKept = Header.MTU;

    RecordingNode(SimulatedNetwork network, int loops) {
        super(network, loops, new TcpLnd());
        onArrival = arrival -> {
            arrival.waiting = arrivalsWait;
            arrival.length = Math.min(bytesKept, arrival.length);
        };
    }

    /** Starts an NI with tunables of the form {@code key=value}. */
    NiDriver start(Nid nid, String... tunables) {
        NiConfig config = NiConfig.of(nid);
        for (String tunable : tunables) {
            config = config.withLndTunable(tunable.split("=", -1)[0], tunable.split("=", -1)[1]);
        }
        return start(config);
    }

    @Override
    public void stopAndCheckForLeaks() {
        super.stopAndCheckForLeaks();
        assertThat(platform.openSockets()).isZero();
        assertThat(losses).isEmpty();
    }

    List<RecordedMessage> sendLater(Nid neighbour, int... lengths) {
        List<RecordedMessage> batch = IntStream.of(lengths)
                .mapToObj(length -> newPut(neighbour, length))
                .toList();
        sendLater(batch);
        return batch;
    }

    long counted(Counter counter) {
        return counter(Counters.key(counter));
    }

    @Override
    public Platform platform() {
        return tap.platform();
    }

    @Override
    protected HostInterface deviceOf(Nid nid) {
        return new HostInterface("eth0", nid.ipAddress(), true, 0, -1);
    }
}
