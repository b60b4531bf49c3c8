package io.lnet.lnetctl.report;

import io.lnet.api.NidPattern;
import io.lnet.api.policy.Candidates;
import io.lnet.api.policy.Choice;
import io.lnet.api.policy.PolicyNames;
import io.lnet.api.policy.Signals;
import io.lnet.internal.admin.Explanation;
import io.lnet.internal.admin.PolicyReport;
import io.lnet.internal.config.UdspRule;
import io.lnet.lnetctl.yaml.Block;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;

/** Policies, explanations and UDSP rules as YAML. */
public final class SelectionReport {
    private SelectionReport() {}

    public static Block policies(PolicyReport report) {
        List<Block> nets = report.nets().entrySet().stream()
                .map(net -> use(new Block().put("net", net.getKey().toString()), net.getValue()))
                .toList();
        Block node = use(new Block(), report.node()).put("nets", nets);
        return new Block().put("policy", node.put("installed", report.policies(), SelectionReport::policy));
    }

    public static Block explanation(Explanation explanation) {
        Block path = new Block()
                .put("destination", explanation.destination().toString())
                .put("source", explanation.source().toString())
                .put("next hop", explanation.nextHop().toString())
                .put("choices", explanation.steps(), SelectionReport::step);
        return new Block().put("explain", path);
    }

    public static List<Block> rules(List<UdspRule> rules) {
        return IntStream.range(0, rules.size())
                .mapToObj(i -> rule(new Block().put("idx", i), rules.get(i)))
                .toList();
    }

    private static Block use(Block block, PolicyReport.Use use) {
        return block.put("chosen", Objects.requireNonNullElse(use.chosen(), PolicyNames.DEFAULT))
                .put("active", use.active());
    }

    private static Block policy(PolicyReport.Policy policy) {
        Block block = new Block()
                .put("name", policy.name())
                .put("default", policy.isDefault())
                .put("state", policy.state().name().toLowerCase(Locale.ROOT).replace('_', ' '))
                .put("set_aside_count", policy.setAsideCount());
        return policy.reason().isEmpty() ? block : block.put("reason", policy.reason());
    }

    private static Block step(Explanation.Step step) {
        return new Block()
                .put("choice", step.choice() == Choice.LOCAL_NI ? "local NI" : "peer NI")
                .put("policy", step.policy())
                .put("winner", step.winner().toString())
                .put("candidates", step.candidates(), SelectionReport::candidate);
    }

    private static Block candidate(Explanation.Candidate candidate) {
        Signals signals = candidate.signals();
        Block block = new Block()
                .put("nid", signals.nid().toString())
                .put("health", signals.health())
                .put("priority", signals.priority() == Candidates.UNSET_PRIORITY ? -1 : signals.priority())
                .put("preferred", signals.preferred())
                .put("numa_distance", signals.numaDistance())
                .put("speed_mbps", signals.speedMbps())
                .put("available_credits", signals.availableCredits())
                .put("queued_credits", signals.queuedCredits())
                .put("queued_bytes", signals.queuedBytes())
                .put("last_use", signals.lastUse());
        return candidate.remark().isEmpty() ? block : block.put("remark", candidate.remark());
    }

    private static Block rule(Block block, UdspRule rule) {
        return switch (rule) {
            case UdspRule.LocalPriority(NidPattern src, long priority) ->
                block.put("src", src.toString()).put("action", new Block().put("priority", priority));
            case UdspRule.PeerPriority(NidPattern dst, long priority) ->
                block.put("dst", dst.toString()).put("action", new Block().put("priority", priority));
            case UdspRule.PreferredSource(NidPattern src, NidPattern dst) ->
                block.put("src", src.toString()).put("dst", dst.toString());
            case UdspRule.PreferredGateway(NidPattern dst, NidPattern rte) ->
                block.put("dst", dst.toString()).put("rte", rte.toString());
        };
    }
}
