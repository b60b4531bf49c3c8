package io.lnet.testkit.sim;

import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;

/**
 * What a test will do to a network, and when. Each action comes a few steps late, so that it lands in the middle of the
 * loops' work and not only between two instants.
 */
public final class Agenda {
    private static final int MOST_STEPS_LATE = 255;
    private static final Duration MOST_TIME_LATE = Duration.ofNanos(100_000);

    private record Item(long dueNs, long order, Runnable action) {}

    private final SimulatedNetwork network;
    private final Dice dice;
    private final PriorityQueue<Item> items =
            new PriorityQueue<>(Comparator.comparingLong(Item::dueNs).thenComparingLong(Item::order));
    private long added;

    public Agenda(SimulatedNetwork network, Dice dice) {
        this.network = network;
        this.dice = dice;
    }

    /** An action or a loop may call. */
    public void after(long delayNs, Runnable action) {
        items.add(new Item(network.nowNs() + delayNs, added++, action));
    }

    public boolean isEmpty() {
        return items.isEmpty();
    }

    /** Runs the network up to the first action, and then that action. */
    public void runNext() {
        Item next = items.remove();
        if (next.dueNs() > network.nowNs()) {
            network.advance(Duration.ofNanos(next.dueNs() - network.nowNs()));
        }
        network.step((int) dice.anyScale(MOST_STEPS_LATE), MOST_TIME_LATE);
        next.action().run();
    }
}
