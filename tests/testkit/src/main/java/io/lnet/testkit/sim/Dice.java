package io.lnet.testkit.sim;

import java.util.List;
import java.util.SplittableRandom;

/** Seeded choices. */
public final class Dice {
    private final SplittableRandom random;

    public Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Dice whose use does not change what these give next. */
    public Dice split() {
        return new Dice(random.nextLong());
    }

    public boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    /** Both ends are included. */
    public int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    /** From 0 to the most, with each order of magnitude as likely as the next. */
    public long anyScale(long most) {
        int bits = random.nextInt(Long.SIZE - Long.numberOfLeadingZeros(most) + 1);
        return Math.min(most, random.nextLong(1L << bits));
    }

    public int among(int... choices) {
        return choices[random.nextInt(choices.length)];
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
