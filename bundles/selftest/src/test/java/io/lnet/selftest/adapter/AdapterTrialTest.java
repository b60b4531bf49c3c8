package io.lnet.selftest.adapter;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.internal.selftest.AdapterSelftest;
import io.lnet.iwarp.IwarpProvider;
import io.lnet.router.platform.NativePlatform;
import io.lnet.testkit.faults.FaultyProvider;
import java.net.Inet4Address;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** On real sockets, with the provider that every host has. */
class AdapterTrialTest {
    private static final Inet4Address ADDRESS = Inet4Address.ofLiteral("127.0.9.1");

    private final NativePlatform platform = NativePlatform.start("trial", 1);
    private final FaultyProvider provider = new FaultyProvider(new IwarpProvider());

    @AfterEach
    void stop() {
        platform.close();
    }

    @Test
    void aSoundDevicePassesAndIsLeftAsItWasFound() {
        AdapterSelftest.Report report = AdapterTrial.run(platform, provider, ADDRESS);

        assertThat(report.checks())
                .hasSize(10)
                .allMatch(check -> check.failure().isEmpty());
        assertThat(report.figures())
                .hasSize(4)
                .allSatisfy((name, value) -> assertThat(value).isPositive());
        assertThat(Loopback.call(platform.control(), provider::openHandles)).isEmpty();
        assertThat(platform.memory().liveSlabs()).isZero();
    }

    @Test
    void aDeviceThatIsMissingIsNamed() {
        provider.removeDevice();

        AdapterSelftest.Report report = AdapterTrial.run(platform, provider, ADDRESS);

        assertThat(report.hasPassed()).isFalse();
        assertThat(report.checks().getFirst().failure()).contains("no RDMA device has the address 127.0.9.1");
    }
}
