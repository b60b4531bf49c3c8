package io.lnet.internal.config;

import io.lnet.api.NidPattern;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A user-defined selection rule. Where several of one kind match, the first holds. A lower priority wins. */
public sealed interface UdspRule {
    /** The most rules of a node, since some are looked through for each message. */
    int MAX_RULES = 1024;

    /** The rule with exactly these parts; empty if no kind of rule has them. */
    static Optional<UdspRule> of(
            @Nullable NidPattern src, @Nullable NidPattern dst, @Nullable NidPattern rte, @Nullable Long priority) {
        UdspRule rule = null;
        if (priority != null && src != null && dst == null && rte == null) {
            rule = new LocalPriority(src, priority);
        } else if (priority != null && src == null && dst != null && rte == null) {
            rule = new PeerPriority(dst, priority);
        } else if (priority == null && src != null && dst != null && rte == null) {
            rule = new PreferredSource(src, dst);
        } else if (priority == null && src == null && dst != null && rte != null) {
            rule = new PreferredGateway(dst, rte);
        }
        return Optional.ofNullable(rule);
    }

    /** Equal for two rules that name the same NIDs, of which the later takes over from the earlier. */
    default UdspRule withoutPriority() {
        return switch (this) {
            case LocalPriority local -> new LocalPriority(local.src(), 0);
            case PeerPriority peer -> new PeerPriority(peer.dst(), 0);
            default -> this;
        };
    }

    /** {@code src} with a priority: ranks local nets or NIs. */
    record LocalPriority(NidPattern src, long priority) implements UdspRule {}

    /** {@code dst} with a priority: ranks peer nets or peer NIs. */
    record PeerPriority(NidPattern dst, long priority) implements UdspRule {}

    /** {@code src} with {@code dst}: those peer NIs prefer those local NIs. */
    record PreferredSource(NidPattern src, NidPattern dst) implements UdspRule {}

    /** {@code dst} with {@code rte}: messages to those NIDs prefer the gateways with those primary NIDs. */
    record PreferredGateway(NidPattern dst, NidPattern rte) implements UdspRule {}
}
