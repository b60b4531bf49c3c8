package io.lnet.rdmacore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.abort;

import io.lnet.api.Errno;
import io.lnet.api.io.Platform;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.verbs.CmEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What can be shown without a device. The rest is in the guest tests. */
class RdmaCoreProviderTest {
    private final SimulatedNetwork network = new SimulatedNetwork(988);
    private final Platform platform = network.addHost(1);

    @Test
    void aMissingLibraryIsNamedWithItsPackage() {
        RdmaCoreProvider provider = new RdmaCoreProvider(
                "libibverbs.so.999", RdmaCoreProvider.CM_LIBRARY, WindowUse.IF_PROBED, Library.Linkage.DIRECT);
        assertThat(refusal(provider)).contains("cannot load libibverbs.so.999", "install rdma-core");
    }

    @Test
    void anotherLibraryByThatNameIsRefused() {
        assertThat(refusal(new RdmaCoreProvider("libc.so.6", "libc.so.6", WindowUse.IF_PROBED, Library.Linkage.DIRECT)))
                .contains("lack ibv_", "install");
    }

    @Test
    void aLibraryThatIsInstalledLaterIsFound(@TempDir Path directory) throws IOException {
        Path installed = Stream.of("/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64")
                .map(libraries -> Path.of(libraries, RdmaCoreProvider.CM_LIBRARY))
                .filter(Files::exists)
                .findFirst()
                .orElseGet(() -> abort("needs librdmacm1"));
        Path later = directory.resolve(RdmaCoreProvider.CM_LIBRARY);
        RdmaCoreProvider provider = new RdmaCoreProvider(
                RdmaCoreProvider.VERBS_LIBRARY, later.toString(), WindowUse.IF_PROBED, Library.Linkage.DIRECT);
        assertThat(refusal(provider)).contains("cannot load");

        Files.createSymbolicLink(later, installed);
        assertThat(refusal(provider)).doesNotContain("cannot load").containsAnyOf("RDMA", "rdma_cm");
    }

    @Test
    void anIwarpRejectGetsAnInfiniBandReason() {
        assertThat(NativeId.reasonOf(-Errno.ECONNREFUSED, new byte[0])).isEqualTo(CmEvent.REJECT_INVALID_SERVICE_ID);
        assertThat(NativeId.reasonOf(-Errno.ECONNREFUSED, new byte[24])).isEqualTo(CmEvent.REJECT_CONSUMER_DEFINED);
        assertThat(NativeId.reasonOf(-Errno.ECONNRESET, new byte[0])).isEqualTo(CmEvent.REJECT_INVALID_SERVICE_ID);
    }

    private String refusal(RdmaCoreProvider provider) {
        return network.call(
                platform.control(),
                () -> catchThrowableOfType(
                                NiUnavailableException.class,
                                () -> provider.open(platform, SimulatedNetwork.ip("127.0.0.1")))
                        .getMessage());
    }
}
