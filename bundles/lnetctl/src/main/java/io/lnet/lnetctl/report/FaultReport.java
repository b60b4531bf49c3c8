package io.lnet.lnetctl.report;

import io.lnet.api.message.MessageType;
import io.lnet.internal.admin.FaultRule;
import io.lnet.internal.admin.FaultStatus;
import io.lnet.lnetctl.yaml.Block;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The items of {@code fault drop show} and {@code fault delay show}. */
public final class FaultReport {
    private FaultReport() {}

    public static Block rule(FaultStatus status) {
        FaultRule rule = status.rule();
        Set<MessageType> types = rule.types().isEmpty() ? EnumSet.allOf(MessageType.class) : rule.types();
        long portalMask =
                rule.portals().stream().mapToLong(portal -> 1L << portal).sum();
        long typeMask = types.stream().mapToLong(type -> 1L << type.code()).sum();
        Block block = new Block()
                .put("rule_type", rule.kind())
                .put("fa_src", rule.source().toString())
                .put("fa_dst", rule.destination().toString())
                .put("fa_ptl_mask", portalMask)
                .put("fa_msg_mask", typeMask);
        if (rule.kind() == FaultRule.Kind.DROP) {
            block.put("da_rate", rule.rate())
                    .put("da_interval", rule.interval().toSeconds())
                    .put("ds_dropped", status.hit().total());
        } else {
            block.put("la_rate", rule.rate())
                    .put("la_interval", rule.interval().toSeconds())
                    .put("la_latency", rule.latency().toSeconds())
                    .put("ls_delayed", status.hit().total());
        }
        List<String> errors = rule.healthErrors().stream()
                .sorted()
                .map(error -> error.name().toLowerCase(Locale.ROOT))
                .toList();
        return block.put("fs_count", status.matched())
                .put("fs_put", status.hit().put())
                .put("fs_ack", status.hit().ack())
                .put("fs_get", status.hit().get())
                .put("fs_reply", status.hit().reply())
                .put("health_error", Block.numbered(errors));
    }
}
