package io.lnet.router.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.policy.SampleCandidates;
import io.lnet.api.policy.SelectionPolicy;
import io.lnet.api.policy.Selector;
import io.lnet.api.policy.Signals;
import io.lnet.internal.admin.PolicyReport;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.host.RouterPlatform;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.sim.SimulatedPlatform;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The guards that depend on time, on a host whose stopwatch and side threads the test holds. */
class PolicyGuardTest {
    private static final NetId NET = NetId.parse("tcp");
    private static final long MS = 1_000_000;

    private final SimulatedNetwork network = new SimulatedNetwork(988);
    private final SimulatedPlatform host = network.addHost(1);
    private final SampleCandidates rails =
            SampleCandidates.of(Signals.idle("10.0.0.1@tcp"), Signals.idle("10.0.0.2@tcp"));
    private final List<Runnable> apart = new ArrayList<>();
    private final Policies policies = new Policies(platform(), RouterConfig.of(NiConfig.of(Nid.parse("10.0.0.1@tcp"))));
    private long stopwatchNs;
    private int interrupts;
    private Runnable duringCall = () -> {};

    private RouterPlatform platform() {
        return (RouterPlatform) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {RouterPlatform.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "stopwatchNs" -> stopwatchNs;
                    case "runApart" -> {
                        apart.add((Runnable) arguments[0]);
                        yield (Runnable) () -> interrupts++;
                    }
                    default -> method.invoke(host, arguments);
                });
    }

    @BeforeEach
    void install() {
        network.run(
                host.control(),
                () -> policies.add(new SelectionPolicy() {
                    @Override
                    public String name() {
                        return "tested";
                    }

                    @Override
                    public boolean isDefault() {
                        return true;
                    }

                    @Override
                    public Selector newSelector() {
                        return candidates -> {
                            duringCall.run();
                            return 1;
                        };
                    }
                }));
    }

    @AfterEach
    void close() {
        network.close();
    }

    private void finishTrial() {
        apart.removeFirst().run();
        network.runUntilIdle();
    }

    private PolicyReport.Policy status() {
        return network.call(host.control(), policies::report).policies().getFirst();
    }

    /** Makes calls, of which every so many take that long. */
    private void call(int calls, int every, long elapsedNs) {
        ApprovedPolicy approved = policies.assignment().policyOf(NET.value());
        for (int i = 0; i < calls; i++) {
            long taken = i % every == 0 ? elapsedNs : 100;
            duringCall = () -> stopwatchNs += taken;
            policies.on(0).select(approved, rails);
        }
    }

    @Test
    void aTrialThatOverrunsIsInterruptedRefusedAndNotRepeatedWhileItHangs() {
        network.advance(Duration.ofMillis(4999));
        assertThat(status().state()).isEqualTo(PolicyReport.State.ON_TRIAL);
        network.advance(Duration.ofMillis(1));

        assertThat(status().reason()).isEqualTo("in its trial it did not answer within 5 s");
        assertThat(interrupts).isOne();
        String name = status().name();
        assertThat(network.call(host.control(), () -> policies.choose(name, null)))
                .isCompletedExceptionally();
        assertThat(apart).hasSize(1);
        finishTrial();
        assertThat(status().state()).isEqualTo(PolicyReport.State.REFUSED);
    }

    @Test
    void aSystemPropertyGivesASlowHostLonger() {
        System.setProperty(Sandbox.LIMIT_PROPERTY, "120");
        Sandbox patient;
        try {
            patient = new Sandbox(platform());
        } finally {
            System.clearProperty(Sandbox.LIMIT_PROPERTY);
        }
        CompletableFuture<Boolean> answer = network.call(host.control(), () -> patient.call("slow", () -> true));

        network.advance(Duration.ofSeconds(119));
        assertThat(answer).isNotDone();
        network.advance(Duration.ofSeconds(1));
        assertThat(answer.exceptionNow()).hasMessage("slow: it did not answer within 120 s");
    }

    @ParameterizedTest
    @CsvSource({"200, 1, 1", "400, 3, 1", "40, 1, 100"})
    void aPolicyThatKeepsBeingSlowIsSetAside(int calls, int every, long milliseconds) {
        finishTrial();
        call(calls, every, milliseconds * MS);

        assertThat(status().reason()).startsWith("it is slow");
        assertThat(status().setAsideCount()).isOne();
        assertThat(policies.assignment().policyOf(NET.value())).isNull();
    }

    @ParameterizedTest
    @CsvSource({"50, 10000", "10, 20"})
    void pausesOfTheCollectorOrABusyHostAreNotHeldAgainstIt(int every, long milliseconds) {
        finishTrial();
        call(20_000, every, milliseconds * MS);

        assertThat(status().state()).isEqualTo(PolicyReport.State.READY);
    }

    @Test
    void theWatchdogNamesAPolicyThatStaysInOneCall() {
        finishTrial();
        ApprovedPolicy approved = policies.assignment().policyOf(NET.value());
        duringCall = () -> network.run(host.control(), policies::tick);
        for (int i = 0; i < 10; i++) {
            policies.on(0).select(approved, rails);
        }
        assertThat(status().state()).isEqualTo(PolicyReport.State.READY);

        duringCall = () -> IntStream.range(0, 4).forEach(second -> network.run(host.control(), policies::tick));
        policies.on(0).select(approved, rails);
        assertThat(status().name()).isEqualTo("tested");
        assertThat(status().reason()).startsWith("it has held loop 0 for 3 s");
    }
}
