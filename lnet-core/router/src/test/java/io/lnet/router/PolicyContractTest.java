package io.lnet.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.io.HostInterface;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.policy.Choice;
import io.lnet.internal.admin.Explanation;
import io.lnet.internal.config.RouterConfig;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.sim.SimulatedPlatform;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PolicyContractTest extends RailsFixture {
    @Test
    void eachChoiceOfABurstSeesThoseBeforeIt() {
        startBoth();
        List<Integer> credits = new ArrayList<>();
        List<Long> bytes = new ArrayList<>();
        serveWith(new ScriptedPolicy("watching", candidates -> {
            if (candidates.choice() == Choice.PEER_NI) {
                credits.add(candidates.availableCredits(0));
                bytes.add(candidates.queuedBytes(0));
                assertThat(candidates.queuedCredits(0)).isEqualTo(credits.size() - 1);
            }
            return 0;
        }));
        fabric.stall(FAR[0]);
        for (int i = 0; i < 11; i++) {
            startPut();
        }
        network.runUntilIdle();

        assertThat(credits).containsExactly(8, 7, 6, 5, 4, 3, 2, 1, 0, -1, -2);
        assertThat(bytes).startsWith(0L, 100L, 200L).endsWith(1000L);
    }

    @Test
    void aPolicySeesTheDeviceTheMessageAndTheTime() {
        SimulatedPlatform host = network.addHost(loops)
                .addInterface(new HostInterface("eth0", SimulatedNetwork.ip("127.0.1.1"), true, 25_000, 0));
        near = startWithoutLnds(host, config(NEAR));
        near.router.bind(fabric.lnd(NetType.TCP));
        selection = near.router.administration().selection();
        start(config(FAR[0]));
        near.put(FAR[0], 1);
        List<Long> seen = new ArrayList<>();
        serveWith(new ScriptedPolicy("watching", candidates -> {
            seen.addAll(List.of(
                    (long) candidates.speedMbps(0),
                    (long) candidates.speedMbps(1),
                    (long) candidates.messageBytes(),
                    candidates.nowNs()));
            return 0;
        }));
        near.put(FAR[0], 77);

        assertThat(seen).containsExactly(25_000L, 0L, 77L, network.nowNs());
    }

    @Test
    void aPolicyHearsOfEachAttemptOnTheLoopThatChose() {
        startBoth();
        ScriptedPolicy policy = new ScriptedPolicy("healthiest", candidates -> {
            candidates.notes(candidates.firstOfBestStanding())[0]++;
            return candidates.firstOfBestStanding();
        });
        // Notes belong to a loop, so another loop would find none.
        policy.onOutcome = outcome -> assertThat(outcome.notes()[0]--).isOne();
        serveWith(policy);
        fabric.outcome = hop -> hop.to().equals(Nid.parse(FAR[0])) ? HealthStatus.REMOTE_DROPPED : HealthStatus.OK;
        near.post(FAR[0]);

        assertThat(policy.heard)
                .containsExactly(
                        "LOCAL_NI " + NEAR[0] + " REMOTE_DROPPED 8",
                        "PEER_NI " + FAR[0] + " REMOTE_DROPPED 8",
                        "LOCAL_NI " + NEAR[0] + " OK 8",
                        "PEER_NI " + FAR[1] + " OK 8");
        assertThat(report().node().active()).isEqualTo("healthiest");
    }

    @Test
    void anOutcomeTellsTheTimeTakenAndTheBytesThatWereAhead() {
        startBoth();
        ScriptedPolicy policy = ScriptedPolicy.first();
        Set<String> seen = new HashSet<>();
        policy.onOutcome = outcome -> seen.add(outcome.elapsedNs() + " ns behind " + outcome.bytesAhead());
        serveWith(policy);
        fabric.stall(FAR[0]);
        startPut();
        network.advance(Duration.ofNanos(30));
        startPut();
        network.advance(Duration.ofNanos(20));
        fabric.unstall();
        network.runUntilIdle();

        assertThat(seen).containsExactlyInAnyOrder("50 ns behind 0", "20 ns behind 100");
    }

    @Test
    void aLocalNiIsNotChargedTheWaitForAPeerCredit() {
        startBoth(
                RouterConfig.of(config(NEAR).nis().stream()
                        .map(ni -> ni.withTunables(new NiTunables(180, 1, 0, 256)))
                        .toArray(NiConfig[]::new)),
                FAR);
        ScriptedPolicy policy = ScriptedPolicy.first();
        List<String> seen = new ArrayList<>();
        policy.onOutcome =
                outcome -> seen.add(outcome.choice() + " " + outcome.elapsedNs() + " " + outcome.bytesAhead());
        serveWith(policy);
        fabric.stall(FAR[0]);
        startPut();
        startPut();
        network.advance(Duration.ofNanos(30));
        fabric.unstall();
        network.runUntilIdle();

        assertThat(seen).containsExactly("LOCAL_NI 30 0", "PEER_NI 30 0", "LOCAL_NI 0 0", "PEER_NI 30 100");
    }

    @Test
    void aSuccessorGetsNeitherItsPredecessorsNotesNorItsOutcomes() {
        startBoth();
        serveWith(new ScriptedPolicy(
                "scribbling", candidates -> (int) ++candidates.notes(0)[0]));
        fabric.stall(FAR[1]);
        startPut();
        network.runUntilIdle();
        ScriptedPolicy successor =
                new ScriptedPolicy("reading", candidates -> (int) candidates.notes(0)[0]);
        serveWith(successor);
        assertThat(sources(1)).containsExactly(NEAR[0]);
        fabric.unstall();
        network.runUntilIdle();

        assertThat(successor.heard).hasSize(2).allMatch(line -> line.endsWith(" 8"));
    }

    @Test
    void explainNamesTheNextWinnerAndDisturbsNothing() {
        startBoth();
        serveWith(new ScriptedPolicy("counting", candidates -> (int) (candidates.notes(0)[0]++ % 2)));
        sources(1);
        Explanation explained = network.await(selection.explain(Nid.parse(FAR[0])));

        assertThat(network.await(selection.explain(Nid.parse(FAR[0])))).isEqualTo(explained);
        assertThat(explained.steps())
                .map(step -> step.choice() + " " + step.winner() + " of "
                        + step.candidates().size())
                .containsExactly("LOCAL_NI " + NEAR[1] + " of 2", "PEER_NI " + FAR[1] + " of 2");
        network.await(selection.explain(Nid.parse("127.0.1.99@tcp")));
        assertThat(near.peers()).hasSize(1);
        assertThat(sources(1)).containsExactly(NEAR[1]);
    }

    @Test
    void explainSaysWhenThereIsNoPathAndSurvivesABadPolicy() {
        startBoth();
        serveWith(new ScriptedPolicy("wild", candidates -> 9));

        assertThatThrownBy(() -> network.await(selection.explain(Nid.parse(SERVER))))
                .hasMessageContaining("no usable NI or live route");
        assertThatThrownBy(() -> network.await(selection.explain(Nid.parse(NEAR[0]))))
                .hasMessageContaining("is this node");
        assertThatThrownBy(() -> network.await(selection.explain(Nid.parse(FAR[0]))))
                .hasMessageContaining("could not explain");
        assertThat(report().node().active()).isEqualTo("wild");
    }
}
