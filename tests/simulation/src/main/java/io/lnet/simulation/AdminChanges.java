package io.lnet.simulation;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import io.lnet.api.NidPattern;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.policy.SelectionPolicy;
import io.lnet.api.policy.Selector;
import io.lnet.internal.admin.FaultRule;
import io.lnet.internal.admin.Management;
import io.lnet.internal.admin.SelectionException;
import io.lnet.internal.config.BufferCounts;
import io.lnet.testkit.sim.Dice;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What an administrator does to a running node. */
record AdminChanges(Episode episode) {
    private static final List<HealthStatus> SEND_ERRORS = Stream.of(HealthStatus.values())
            .filter(status -> status != HealthStatus.OK)
            .toList();

    void shrinkPools() {
        NodePlan plan = episode.node.plan;
        if (plan.isRouter) {
            BufferCounts counts = tuning().scarceBuffers();
            episode.begin(counts);
            plan.settings = plan.settings.withBuffers(counts);
            episode.reconfigureUntilEnd(() -> plan.settings = plan.settings.withBuffers(BufferCounts.DEFAULT));
        }
    }

    void retune() {
        NodePlan plan = episode.node.plan;
        if (episode.dice.oneIn(3)) {
            plan.settings =
                    tuning().settings().withRouting(plan.settings.routing()).withBuffers(plan.settings.buffers());
            episode.begin(new TreeMap<>(plan.settings.global().given()));
        } else {
            Rail rail = episode.anyRail();
            rail.config = episode.world.blueprint().ni(tuning(), rail.nid);
            episode.begin(rail.nid + " " + rail.config.tunables());
        }
        episode.node.reconfigure();
    }

    void swapPolicy() {
        Node node = episode.node;
        SelectionPolicy policy = episode.dice.pick(Node.POLICIES).get();
        episode.begin(policy.name());
        if (episode.dice.oneIn(2)) {
            node.follow("the removal of a policy", node.router.unbind(node.policies.removeFirst()));
        }
        choose(policy);
    }

    void installBrokenPolicy() {
        episode.begin("it passes its trial, and then fails");
        episode.world.log().expect("Policy broken is set aside");
        choose(new BrokenPolicy(episode.dice.oneIn(2)));
    }

    /** A later swap may have removed the policy by the time its trial ends, so a refusal is no error. */
    private void choose(SelectionPolicy policy) {
        Node node = episode.node;
        node.install(policy);
        NetId net = episode.dice.oneIn(3) ? episode.anyRail().nid.net() : null;
        node.follow(
                "the choice of a policy",
                node.router.administration().selection().choose(policy.name(), net),
                failure -> {
                    if (failure != null && !(failure instanceof SelectionException)) {
                        node.unexpected("the choice of a policy", failure);
                    }
                });
    }

    void deleteNi() {
        Rail rail = episode.anyRail();
        episode.begin(rail.nid + " is deleted");
        rail.deleted = true;
        episode.reconfigureUntilEnd(() -> rail.deleted = false);
    }

    void drain() {
        NodePlan plan = episode.node.plan;
        if (plan.isRouter) {
            episode.begin("routing is off");
            plan.settings = plan.settings.withRouting(false);
            episode.reconfigureUntilEnd(() -> plan.settings = plan.settings.withRouting(true));
        }
    }

    void forgetPeer() {
        Nid nid = episode.dice.pick(
                episode.dice.pick(episode.world.blueprint().nodes).nids());
        episode.begin(nid);
        episode.node.follow(
                "the deletion of a peer", episode.node.router.management().forgetPeer(nid));
    }

    void addFaultRule() {
        Dice dice = episode.dice;
        boolean delays = dice.oneIn(3);
        Set<HealthStatus> errors = delays || dice.oneIn(3) ? Set.of() : Set.of(dice.pick(SEND_ERRORS));
        FaultRule rule = new FaultRule(
                delays ? FaultRule.Kind.DELAY : FaultRule.Kind.DROP,
                anyNet(),
                anyNet(),
                Set.of(),
                Set.of(),
                dice.between(1, 4),
                Duration.ZERO,
                Duration.ofNanos(delays ? 1 + dice.anyScale(5_000_000_000L) : 0),
                errors);
        episode.begin(rule.kind() + " from " + rule.source() + " to " + rule.destination() + " " + errors);
        Management management = episode.node.router.management();
        episode.node.follow("a new fault rule", management.addFault(rule));
        episode.atEndIfRunning(
                () -> episode.node.follow("the end of a fault rule", management.removeFaults(rule::equals)));
    }

    private NidPattern anyNet() {
        return NidPattern.parse(episode.anyRail().nid.net().toString());
    }

    private Tuning tuning() {
        return new Tuning(episode.dice, episode.isLossless());
    }

    /** It knows a trial by its made-up addresses. */
    private record BrokenPolicy(boolean throwsUp) implements SelectionPolicy {
        @Override
        public String name() {
            return "broken";
        }

        @Override
        public Selector newSelector() {
            return candidates -> {
                if (candidates.nid(0).toString().startsWith("192.0.2.")) {
                    return 0;
                }
                if (throwsUp) {
                    throw new IllegalStateException("a broken policy");
                }
                return candidates.size();
            };
        }
    }
}
