package io.lnet.osgi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.lnet.api.policy.PolicyNames;
import io.lnet.api.policy.SampleCandidates;
import io.lnet.api.policy.SelectionPolicy;
import io.lnet.api.policy.Selector;
import io.lnet.internal.admin.PolicyReport;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.assertj.core.data.Offset;
import org.junit.Test;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;

/** What selection policies do in any container, each under checked traffic that must lose nothing. */
public abstract class PolicyContract extends ContainerContract {
    static final String EXAMPLE_JAR = "lnet.examplePolicy";

    private static final int PUTS = 200;
    private static final Offset<Double> CLOSE = within(0.04);

    private interface Scenario {
        void run(RailRig rig) throws Exception;
    }

    /** Passes its trial, whose candidates are samples, unless told otherwise. */
    private record Faulty(String name, boolean inTrial, Runnable fault) implements SelectionPolicy {
        @Override
        public Selector newSelector() {
            return candidates -> {
                if (inTrial || !(candidates instanceof SampleCandidates)) {
                    fault.run();
                }
                return 0;
            };
        }
    }

    @Test
    public void aHundredSwapsEachShowThePolicysOwnDistribution() throws Exception {
        underTraffic(rig -> {
            Bundle example = installExample();
            Configuration weights = weigh("3");
            rig.choose("weighted");
            Waits.until("the weights", () -> rig.firstRailsShare(PUTS) > 0.7);
            Map<String, Double> means = new HashMap<>();
            for (int round = 0; round < 20; round++) {
                for (String policy : List.of("round-robin", "weighted", "health-credits", "first-rail", "adaptive")) {
                    rig.choose(policy);
                    assertThat(rig.report().node().active()).isEqualTo(policy);
                    means.merge(policy, rig.firstRailsShare(PUTS) / 20, Double::sum);
                }
            }
            weights.delete();
            example.uninstall();

            assertThat(means.get("round-robin")).isCloseTo(0.5, within(0.01));
            assertThat(means.get("weighted")).isCloseTo(0.75, within(0.01));
            // The last PUTs of the rail that falls idle count only with its delayed ACK.
            assertThat(means.get("first-rail")).isCloseTo(1, within(0.01));
            // These two follow the load, and the rails are equal.
            assertThat(means.get("health-credits")).isBetween(0.4, 0.6);
            assertThat(means.get("adaptive")).isBetween(0.1, 0.9);
        });
    }

    @Test
    public void settingsReachTheActivePolicy() throws Exception {
        underTraffic(rig -> {
            rig.choose("weighted");
            assertThat(rig.firstRailsShare(PUTS)).isCloseTo(0.5, CLOSE);
            Configuration weights = weigh("9");
            Waits.until("the weights", () -> Math.abs(rig.firstRailsShare(PUTS) - 0.9) < CLOSE.value);
            weights.delete();
            Waits.until("the defaults", () -> Math.abs(rig.firstRailsShare(PUTS) - 0.5) < CLOSE.value);
        });
    }

    @Test
    public void aPolicyThatThrowsIsSetAsideAndOneThatHangsInItsTrialIsRefused() throws Exception {
        underTraffic(rig -> {
            Semaphore never = new Semaphore(0);
            ServiceRegistration<?> hanging = offer(new Faulty("hanging", true, never::acquireUninterruptibly));
            ServiceRegistration<?> throwing = offer(new Faulty("throwing", false, () -> {
                throw new IllegalStateException("on purpose");
            }));
            rig.choose("throwing");
            assertThat(rig.firstRailsShare(PUTS)).isCloseTo(0.5, CLOSE);
            rig.awaitActive(PolicyNames.FALLBACK);
            rig.choose("round-robin");

            assertThatThrownBy(() -> rig.choose("hanging")).hasMessageContaining("did not answer within");
            assertThat(rig.report().node().active()).isEqualTo("round-robin");
            assertThat(rig.report().policies())
                    .filteredOn(policy -> policy.state() != PolicyReport.State.READY)
                    .map(policy -> policy.name() + " " + policy.state() + " " + policy.setAsideCount())
                    .containsExactly("hanging REFUSED 0", "throwing SET_ASIDE 1");
            hanging.unregister();
            throwing.unregister();
            never.release(Integer.MAX_VALUE);
        });
    }

    @Test
    public void theActivePolicyIsUpdatedAndRemovedAndItsClassesGo() throws Exception {
        underTraffic(rig -> {
            Bundle example = installExample();
            rig.choose("first-rail");
            Waits.until("every PUT to take the first rail", () -> rig.firstRailsShare(PUTS) == 1);
            WeakReference<ClassLoader> first = loaderOf(example);
            example.update();
            rig.awaitActive("first-rail");
            Waits.until("every PUT to take the first rail", () -> rig.firstRailsShare(PUTS) == 1);
            WeakReference<ClassLoader> second = loaderOf(example);
            example.uninstall();
            assertThat(rig.report().node()).isEqualTo(new PolicyReport.Use("first-rail", PolicyNames.FALLBACK));
            assertThat(rig.firstRailsShare(PUTS)).isCloseTo(0.5, CLOSE);

            Waits.until("both class loaders to be collected", () -> {
                System.gc();
                return first.refersTo(null) && second.refersTo(null);
            });
        });
    }

    @Test
    public void withNoPolicyBundleAtAllTheFallbackTakesEvenTurns() throws Exception {
        underTraffic(rig -> {
            List<Bundle> policies = Arrays.stream(context.getBundles())
                    .filter(bundle -> String.valueOf(bundle.getSymbolicName()).startsWith("io.lnet.policy-"))
                    .toList();
            rig.firstRailsShare(PUTS);
            for (Bundle policy : policies) {
                policy.stop();
            }
            assertThat(rig.report().policies()).isEmpty();
            assertThat(rig.firstRailsShare(PUTS)).isCloseTo(0.5, CLOSE);
            for (Bundle policy : policies) {
                policy.start();
            }
            rig.awaitActive("health-credits");
        });
    }

    private void underTraffic(Scenario scenario) throws Exception {
        RailRig rig = new RailRig(context, bundle("io.lnet.config"), topology().tcpPort());
        try {
            scenario.run(rig);
            rig.assertNoLoss();
        } finally {
            rig.restore();
        }
    }

    private Bundle installExample() throws BundleException {
        Bundle example = context.installBundle(
                Path.of(System.getProperty(EXAMPLE_JAR)).toUri().toString());
        example.start();
        return example;
    }

    private ServiceRegistration<?> offer(SelectionPolicy policy) {
        return context.registerService(SelectionPolicy.class, policy, null);
    }

    private Configuration weigh(String firstRail) throws IOException {
        ConfigurationAdmin admin = context.getService(context.getServiceReference(ConfigurationAdmin.class));
        Configuration settings = admin.getConfiguration("io.lnet.policy.weighted", "?");
        settings.update(FrameworkUtil.asDictionary(Map.of("weights", RailPeers.FIRST_RAIL + "=" + firstRail)));
        return settings;
    }

    private static WeakReference<ClassLoader> loaderOf(Bundle bundle) {
        return new WeakReference<>(bundle.adapt(BundleWiring.class).getClassLoader());
    }
}
