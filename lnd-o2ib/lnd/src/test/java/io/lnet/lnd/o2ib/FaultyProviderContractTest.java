package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.iwarp.IwarpProvider;
import io.lnet.router.platform.NativePlatform;
import io.lnet.testkit.faults.FaultyProvider;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.verbs.VerbsContract;
import io.lnet.testkit.verbs.VerbsRig;
import java.net.Inet4Address;
import org.junit.jupiter.api.Nested;

/** With no fault set, the provider under these tests keeps the contract of the one that it wraps. */
class FaultyProviderContractTest {
    private final FaultyProvider provider = new FaultyProvider(new IwarpProvider());

    @Nested
    class Simulated extends VerbsContract {
        private final SimulatedNetwork network = new SimulatedNetwork(988);

        @Override
        protected VerbsRig newRig() {
            return VerbsRig.simulated(provider, network, "127.0.1.1");
        }

        @Override
        protected void afterRigClosed() {
            assertThat(provider.openHandles()).isEmpty();
            network.close();
        }
    }

    @Nested
    class OnLoopback extends VerbsContract {
        @Override
        protected VerbsRig newRig() {
            NativePlatform platform = NativePlatform.start("faults-test", 2);
            return VerbsRig.threaded(provider, platform, Inet4Address.ofLiteral("127.0.0.1"), platform::close);
        }
    }
}
