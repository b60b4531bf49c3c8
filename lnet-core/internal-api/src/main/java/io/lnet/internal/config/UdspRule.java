package io.lnet.internal.config;

import io.lnet.api.NidPattern;

/** A user-defined selection rule. Where several of one kind match, the first holds. A lower priority wins. */
public sealed interface UdspRule {
    /** The most rules of a node, since some are looked through for each message. */
    int MAX_RULES = 1024;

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
