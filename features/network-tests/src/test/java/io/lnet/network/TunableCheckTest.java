package io.lnet.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lnet.api.Nid;
import io.lnet.api.admin.NiStatus;
import io.lnet.api.config.ConfigSource;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.ParsedConfig;
import io.lnet.api.config.RouterConfig;
import io.lnet.config.LustreFormat;
import io.lnet.iwarp.IwarpProvider;
import io.lnet.lnd.o2ib.O2ibLnd;
import io.lnet.lnd.tcp.TcpLnd;
import io.lnet.router.Router;
import io.lnet.testkit.sim.SimulatedNetwork;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The offline check has its own table of the LNDs' tunables, which must agree with them. */
class TunableCheckTest {
    private static final List<String> VALUES =
            List.of("-2", "0", "1", "7", "8", "127", "128", "255", "256", "32768", "65536", "86400", "86401", "true");

    /** Their validity also depends on other settings, or on the bundles that run. */
    private static final Set<String> LEFT_TO_THE_LND = Set.of("provider", "min_reconnectms", "max_reconnectms");

    private final LustreFormat format = new LustreFormat();

    @ParameterizedTest
    @ValueSource(strings = {"10.0.0.1@tcp", "10.0.0.1@o2ib"})
    void theCheckAcceptsWhatTheLndAccepts(String nid) {
        NiConfig plain = NiConfig.of(Nid.parse(nid));
        NiConfig ni = nid.endsWith("tcp") ? plain : plain.withLndTunable("provider", "iwarp");

        assertThat(start(ni).lndTunables()).hasSizeGreaterThan(10).allSatisfy((key, inForce) -> {
            assertThat(check(ni.withLndTunable(key, inForce)).warnings()).isEmpty();
            for (String value : LEFT_TO_THE_LND.contains(key) ? List.<String>of() : VALUES) {
                NiConfig tuned = ni.withLndTunable(key, value);
                assertThat(catchThrowable(() -> check(tuned)) == null)
                        .as("%s: %s", key, value)
                        .isEqualTo(catchThrowable(() -> start(tuned)) == null);
            }
        });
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
