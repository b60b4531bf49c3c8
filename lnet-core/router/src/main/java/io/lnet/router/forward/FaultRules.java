package io.lnet.router.forward;

import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.MessageType;
import io.lnet.internal.admin.FaultRule;
import io.lnet.internal.admin.FaultStatus;
import io.lnet.router.table.TrafficCounter;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The administrator's drop and delay rules. The control loop changes them, and any loop may ask; none costs nothing. */
public final class FaultRules {
    private volatile List<Active> rules = List.of();

    /** A rule in force. Loops share it under a lock, which is cheap next to the failure that it rehearses. */
    static final class Active {
        final FaultRule rule;
        private final List<HealthStatus> errors;
        private TrafficCounter hit = new TrafficCounter();
        private long matched;
        private long hits;
        private long nextHitNs;
        volatile boolean removed;

        Active(FaultRule rule) {
            this.rule = rule;
            this.errors = rule.healthErrors().stream().sorted().toList();
        }

        boolean matches(Header header) {
            MessageType type = header.type();
            boolean hasPortal = type == MessageType.PUT || type == MessageType.GET;
            return rule.source().matches(header.source())
                    && rule.destination().matches(header.destination())
                    && (rule.types().isEmpty() || rule.types().contains(type))
                    && (rule.portals().isEmpty() || (hasPortal && rule.portals().contains(header.portal())));
        }

        synchronized boolean hits(MessageType type, long nowNs) {
            matched++;
            if (rule.rate() > 0 ? (matched - 1) % rule.rate() != 0 : nowNs < nextHitNs) {
                return false;
            }
            nextHitNs = nowNs + rule.interval().toNanos();
            hit.dropped(type);
            return true;
        }

        synchronized HealthStatus nextError() {
            return errors.get((int) (hits++ % errors.size()));
        }

        synchronized void reset() {
            matched = 0;
            hit = new TrafficCounter();
        }

        synchronized FaultStatus status() {
            return new FaultStatus(rule, matched, hit.snapshot().dropped());
        }
    }

    boolean isEmpty() {
        return rules.isEmpty();
    }

    public void add(FaultRule rule) {
        rules = Stream.concat(rules.stream(), Stream.of(new Active(rule))).toList();
    }

    public int remove(Predicate<FaultRule> which) {
        List<Active> before = rules;
        before.forEach(active -> active.removed = which.test(active.rule));
        rules = before.stream().filter(active -> !active.removed).toList();
        return before.size() - rules.size();
    }

    public void reset(FaultRule.Kind kind) {
        rules.stream().filter(active -> active.rule.kind() == kind).forEach(Active::reset);
    }

    public List<FaultStatus> statuses() {
        return rules.stream().map(Active::status).toList();
    }

    /** The first rule that hits an arrival. A direct GET cannot wait, so it is never delayed. */
    @Nullable
    Active onArrival(Transit message, long nowNs) {
        List<Active> current = rules;
        for (int i = 0; i < current.size(); i++) {
            Active active = current.get(i);
            if (active.errors.isEmpty()
                    && !(message.directGet && active.rule.kind() == FaultRule.Kind.DELAY)
                    && active.matches(message.header)
                    && active.hits(message.header.type(), nowNs)) {
                return active;
            }
        }
        return null;
    }

    /** For a message to this node itself, which cannot wait. */
    boolean dropsArrival(Header header, long nowNs) {
        return rules.stream()
                .anyMatch(active -> active.errors.isEmpty()
                        && active.rule.kind() == FaultRule.Kind.DROP
                        && active.matches(header)
                        && active.hits(header.type(), nowNs));
    }

    /** The status that a send must fail with, or OK. */
    HealthStatus onSend(Header header, long nowNs) {
        List<Active> current = rules;
        for (int i = 0; i < current.size(); i++) {
            Active active = current.get(i);
            if (!active.errors.isEmpty() && active.matches(header) && active.hits(header.type(), nowNs)) {
                return active.nextError();
            }
        }
        return HealthStatus.OK;
    }
}
