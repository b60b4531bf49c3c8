package io.lnet.testkit.traffic;

import java.util.LinkedHashMap;

/** Remembers the latest 65,536 messages of each of the latest 256 runs, to catch doubles. Any thread may call. */
final class Arrivals {
    private static final int WINDOW = 65_536;
    private static final int RUNS = 256;

    private final LinkedHashMap<Integer, int[]> lapsByRun = new LinkedHashMap<>(16, 0.75f, true);

    /** Notes the message, and returns whether it came before. */
    synchronized boolean isRepeat(long tag) {
        int[] laps = lapsByRun.computeIfAbsent(Tag.run(tag), run -> new int[WINDOW]);
        if (lapsByRun.size() > RUNS) {
            lapsByRun.pollFirstEntry();
        }
        int slot = (int) (Tag.sequence(tag) % WINDOW);
        int lap = (int) (Tag.sequence(tag) / WINDOW) + 1;
        boolean repeat = laps[slot] == lap;
        laps[slot] = Math.max(laps[slot], lap);
        return repeat;
    }
}
