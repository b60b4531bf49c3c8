package io.lnet.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.config.LustreFormat;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.config.ConfigSource;
import io.lnet.internal.config.ParsedConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.iwarp.IwarpProvider;
import io.lnet.lnd.o2ib.O2ibLnd;
import io.lnet.lnd.tcp.TcpLnd;
import io.lnet.router.Router;
import io.lnet.testkit.sim.SimulatedNetwork;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TunableCheckTest {
    /** The refusal of the first names the whole range. */
    private static final List<String> VALUES = List.of("-2", "0", "1", "true");

    private final LustreFormat format = new LustreFormat();

    @ParameterizedTest
    @EnumSource(names = {"TCP", "O2IB"})
    void theCheckAndTheLndRefuseTheSameValuesInTheSameWords(NetType type) {
        NiConfig ni = niOf(type);

        assertThat(start(ni).lndTunables()).hasSizeGreaterThan(10).allSatisfy((key, inForce) -> {
            assertThat(check(ni.withLndTunable(key, inForce)).warnings()).isEmpty();
            // Which providers exist depends on the bundles that run.
            for (String value : key.equals("provider") ? List.<String>of() : VALUES) {
                NiConfig tuned = ni.withLndTunable(key, value);
                assertThat(refusal(key, () -> check(tuned)))
                        .as("%s: %s", key, value)
                        .isEqualTo(refusal(key, () -> start(tuned)));
            }
        });
    }

    /** Only the LND compares the two reconnect times, so the lower one is as low as it can be. */
    private static NiConfig niOf(NetType type) {
        NiConfig ni = NiConfig.of(Nid.parse("10.0.0.1@" + type));
        return type == NetType.TCP ? ni.withLndTunable("min_reconnectms", "1") : ni.withLndTunable("provider", "iwarp");
    }

    /** What follows the place and the key, or nothing if the value is taken. */
    private static String refusal(String key, ThrowingCallable attempt) {
        Throwable thrown = catchThrowable(attempt);
        return thrown == null ? "" : thrown.getMessage().replaceFirst(".*?: " + key + ": ", "");
    }

    private ParsedConfig check(NiConfig ni) {
        return format.parse(List.of(new ConfigSource("lnet.conf", format.write(RouterConfig.of(ni)))));
    }

    private static NiStatus start(NiConfig ni) {
        try (SimulatedNetwork network = new SimulatedNetwork(988)) {
            Router router = new Router(network.addHost(1).addInterface("eth0", "10.0.0.1"), RouterConfig.of(ni));
            O2ibLnd o2ib = new O2ibLnd();
            o2ib.bind(new IwarpProvider());
            router.bind(o2ib);
            router.bind(new TcpLnd());
            try {
                network.await(router.administration().started());
                return network.await(router.administration().nis()).getFirst();
            } finally {
                network.await(router.close());
            }
        }
    }
}
