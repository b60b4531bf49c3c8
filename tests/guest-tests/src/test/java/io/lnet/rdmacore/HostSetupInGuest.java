package io.lnet.rdmacore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.guest.Shell;
import io.lnet.guest.SoftRoce;
import io.lnet.router.platform.NativePlatform;
import io.lnet.testkit.verbs.VerbsRig;
import java.net.Inet4Address;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A host that gets its device beneath a running provider. */
public class HostSetupInGuest {
    private static final int RETRIES = 20;

    private final RdmaCoreProvider provider = new RdmaCoreProvider();

    @Test
    void aMissingDeviceIsNamedLeaksNothingAndIsFoundWhenItAppears() {
        try (NativePlatform platform = NativePlatform.start("setup", 2)) {
            assertRefused(platform, SoftRoce.FIRST, "no RDMA device is on this host; load the adapter's driver");
            SoftRoce.setUp();
            assertRefused(platform, Inet4Address.ofLiteral("127.0.0.1"), "no RDMA device has the address 127.0.0.1");
            assertRefused(platform, Inet4Address.ofLiteral("10.9.0.3"), "no RDMA device has the address 10.9.0.3");

            try (VerbsRig rig = VerbsRig.threaded(provider, platform, SoftRoce.FIRST, () -> {})) {
                assertThat(rig.device().attributes().name()).isEqualTo(SoftRoce.DEVICE);
                assertThat(rig.device().attributes().iwarp()).isFalse();
                assertThat(Shell.run("ibv_devinfo", "-v"))
                        .containsPattern(
                                "max_qp_wr:\\s+" + rig.device().attributes().maxQueueDepth() + "\n");
            }
        }
    }

    private void assertRefused(NativePlatform platform, Inet4Address address, String reason) {
        List<String> before = SoftRoce.descriptors();
        for (int i = 0; i < RETRIES; i++) {
            assertThatThrownBy(() -> VerbsRig.threaded(provider, platform, address, () -> {}))
                    .cause()
                    .isInstanceOf(NiUnavailableException.class)
                    .hasMessageContaining(reason);
        }
        assertThat(SoftRoce.descriptors()).isEqualTo(before);
    }
}
