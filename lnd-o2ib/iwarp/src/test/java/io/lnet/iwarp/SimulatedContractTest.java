package io.lnet.iwarp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.verbs.VerbsContract;
import io.lnet.testkit.verbs.VerbsRig;

class SimulatedContractTest extends VerbsContract {
    final SimulatedNetwork network = new SimulatedNetwork(988);

    @Override
    protected VerbsRig newRig() {
        return VerbsRig.simulated(new IwarpProvider(), network, "127.0.1.1");
    }

    @Override
    protected void afterRigClosed() {
        assertThat(network.openSockets()).isZero();
        assertThat(network.openListeners()).isZero();
        network.close();
    }
}
