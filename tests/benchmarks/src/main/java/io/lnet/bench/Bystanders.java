package io.lnet.bench;

import io.lnet.api.message.Header;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The healthy traffic of one case, whose waits and losses are measured. */
final class Bystanders implements AutoCloseable {
    /** A stall of this length ends the case, so that a router that stalls cannot hold up the run. */
    static final Duration STALL_LIMIT = Duration.ofSeconds(3);

    static final int SMALL_BYTES = 256;

    private final Map<Kind, List<Probe>> probes = new EnumMap<>(Kind.class);

    enum Kind {
        /** From a node that also sends to those in trouble. */
        SAME_SENDER("same sender"),
        /** Between nodes that have no part in the trouble. */
        OTHER_PAIR("other pair"),
        PINGS("pings"),
        /** From one router to the other, while their link is up. */
        ACROSS("across");

        final String label;

        Kind(String label) {
            this.label = label;
        }
    }

    /** Small and large messages have their own pools and connections, so either may stall alone. */
    void addPuts(Kind kind, PutNode from, PutNode to) {
        add(kind, () -> from.put(to.nid(), SMALL_BYTES));
        add(kind, () -> from.put(to.nid(), Header.MTU));
    }

    void addPutsBothWays(Kind kind, PutNode one, PutNode other) {
        addPuts(kind, one, other);
        addPuts(kind, other, one);
    }

    void addPings(PutNode... nodes) {
        Stream.of(nodes).forEach(node -> add(Kind.PINGS, node::pingGateway));
    }

    void watchFor(Duration time) {
        watchUntil(() -> false, time);
    }

    /** It also returns once a stall has reached the limit. */
    void watchUntil(BooleanSupplier done, Duration limit) {
        Waits.atMost(limit, () -> done.getAsBoolean() || longest(all()).compareTo(STALL_LIMIT) >= 0);
    }

    /** Sends no more, waits for the last answers, and returns the longest stall of each kind. */
    Map<Kind, Duration> finish() {
        close();
        watchUntil(this::allAnswered, STALL_LIMIT);
        Map<Kind, Duration> stalls = new EnumMap<>(Kind.class);
        probes.forEach((kind, ofKind) -> stalls.put(kind, longest(ofKind.stream())));
        return stalls;
    }

    /** For when the trouble has ended, so that a message that was only held up has had its chance. */
    int countLost() {
        Waits.atMost(STALL_LIMIT, this::allAnswered);
        return all().mapToInt(Probe::lost).sum();
    }

    @Override
    public void close() {
        all().forEach(Probe::stop);
    }

    void add(Kind kind, Supplier<CompletableFuture<?>> request) {
        probes.computeIfAbsent(kind, first -> new ArrayList<>()).add(Probe.start(request));
    }

    private boolean allAnswered() {
        return all().noneMatch(Probe::isWaiting);
    }

    private Stream<Probe> all() {
        return probes.values().stream().flatMap(List::stream);
    }

    private static Duration longest(Stream<Probe> some) {
        return some.map(Probe::longestWait).max(Duration::compareTo).orElse(Duration.ZERO);
    }
}
