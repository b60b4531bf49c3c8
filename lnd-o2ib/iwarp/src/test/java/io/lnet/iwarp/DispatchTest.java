package io.lnet.iwarp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.ibm.disni.verbs.IbvContext;
import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.RdmaCm;
import com.ibm.disni.verbs.RdmaEventChannel;
import com.ibm.disni.verbs.RdmaVerbs;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Platform;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.verbs.VerbsEnd;
import io.lnet.testkit.verbs.VerbsRig;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.CmId;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.Device;
import io.lnet.verbs.DeviceAttributes;
import io.lnet.verbs.EventChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** DiSNI has one static provider, and the verbs bundle makes it serve several. */
class DispatchTest {
    private final SimulatedNetwork network = new SimulatedNetwork(988);
    private final VerbsRig rig = VerbsRig.simulated(new IwarpProvider(), network, "127.0.1.1");
    private final VerbsEnd control = rig.end(EventLoop.CONTROL_INDEX);

    @AfterEach
    void close() {
        rig.close();
        network.close();
    }

    @Test
    void disnisCallsReachTheProviderOfTheirHandle() throws IOException {
        OtherDevice other = new OtherDevice(rig.platform());
        IbvContext otherContext = other;
        IbvContext ourContext = rig.device();
        assertThat(RdmaVerbs.open().allocPd(otherContext).getContext()).isSameAs(other);
        assertThat(ourContext.allocPd().getContext()).isSameAs(rig.device());
        assertThat(other.domains).isEqualTo(1);

        RdmaEventChannel otherChannel = other.createEventChannel(rig.platform().control());
        assertThatThrownBy(() -> RdmaCm.open().createId(otherChannel, RdmaCm.RDMA_PS_TCP))
                .hasMessage("the other provider");
        assertThat(control.newId()).isInstanceOf(IwarpId.class);
    }

    @Test
    void disnisConnectionManagerWorksOnAProvidersId() throws IOException {
        RdmaCm cm = RdmaCm.open();
        CmId id = control.newId();
        InetSocketAddress address = rig.address(7471);
        assertThat(network.<SocketAddress>call(rig.platform().control(), () -> {
                    cm.bindAddr(id, address);
                    cm.listen(id, 1);
                    SocketAddress source = cm.getSrcAddr(id);
                    cm.destroyEp(id);
                    return source;
                }))
                .isEqualTo(address);
        assertThat(id.isOpen()).isFalse();
    }

    @Test
    void aDisniCallThatWouldBlockNamesItsReplacement() {
        assertThatThrownBy(() -> control.channel.getCmEvent(1)).hasMessageContaining("EventChannel.handler");
    }

    @Test
    void deviceEventsWaitInOrderForAListener() {
        List<AsyncEvent> heard = new ArrayList<>();
        rig.device().post(AsyncEvent.PORT_ERR);
        rig.device().post(AsyncEvent.PORT_ACTIVE);
        network.runUntilIdle();
        network.run(rig.platform().control(), () -> rig.device().listener(heard::add));
        assertThat(heard).containsExactly(AsyncEvent.PORT_ERR, AsyncEvent.PORT_ACTIVE);
    }

    private static final class OtherDevice extends Device {
        private int domains;

        OtherDevice(Platform platform) throws IOException {
            super(platform);
        }

        @Override
        public IbvPd allocPd() throws IOException {
            domains++;
            return super.allocPd();
        }

        @Override
        public DeviceAttributes attributes() {
            return new DeviceAttributes("other", false, 1);
        }

        @Override
        public boolean isPortActive() {
            return true;
        }

        @Override
        public EventChannel createEventChannel(EventLoop loop) throws IOException {
            return new EventChannel(this, loop) {
                @Override
                public CmId createId(short portSpace) {
                    throw new UnsupportedOperationException("the other provider");
                }
            };
        }

        @Override
        public CompletionQueue createCQ(EventLoop loop) throws IOException {
            return new IwarpCompletionQueue(this, loop);
        }

        @Override
        protected void release() {}
    }
}
