package io.lnet.iwarp;

import io.lnet.testkit.verbs.VerbsRig;

/** CRCs, revision 1, padded segments, and socket buffers that cut every FPDU somewhere. */
class CrampedContractTest extends SimulatedContractTest {
    @Override
    protected VerbsRig newRig() {
        network.socketBufferBytes(701);
        return VerbsRig.simulated(IwarpProvider.with(new IwarpSettings(true, 1, 1001)), network, "127.0.1.1");
    }
}
