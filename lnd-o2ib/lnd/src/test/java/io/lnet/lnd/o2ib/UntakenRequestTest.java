package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.iwarp.IwarpProvider;
import io.lnet.testkit.faults.Fault;
import io.lnet.testkit.faults.FaultyProvider;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.verbs.VerbsEnd;
import io.lnet.testkit.verbs.VerbsRig;
import io.lnet.verbs.CmId;
import org.junit.jupiter.api.Test;

class UntakenRequestTest {
    private static final int PORT = 9870;

    @Test
    void aDoubledConnectRequestThatNoHandlerTookIsReleasedOnce() {
        FaultyProvider faults = new FaultyProvider(new IwarpProvider());
        faults.cmEvents(EventType.RDMA_CM_EVENT_CONNECT_REQUEST).next(Fault.DOUBLE);

        try (SimulatedNetwork network = new SimulatedNetwork(988);
                VerbsRig rig = VerbsRig.simulated(faults, network, "127.0.1.1")) {
            VerbsEnd server = rig.end(0);
            CmId listener = server.listen(PORT);
            server.leave();
            rig.end(1).dial(rig.address(PORT), new byte[1]);
            network.runUntilIdle();
            assertThat(faults.connections()).as("the dialler and the request").hasSize(2);

            server.run(listener::destroyId);
            server.run(server.channel::destroyEventChannel);

            assertThat(faults.connections()).hasSize(1);
            assertThat(faults.doubleReleases()).isZero();
        }
    }
}
