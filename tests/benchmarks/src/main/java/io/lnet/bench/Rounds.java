package io.lnet.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Takes turns among measurements. */
final class Rounds {
    private Rounds() {}

    /** Each one's results, by round. Every other round runs backwards, so that a drift of the machine favours nobody. */
    static <T> List<List<T>> interleave(int rounds, List<Testbed.Starter<T>> measurements) throws IOException {
        List<List<T>> results = new ArrayList<>();
        measurements.forEach(each -> results.add(new ArrayList<>()));
        for (int round = 0; round < rounds; round++) {
            for (int turn = 0; turn < measurements.size(); turn++) {
                int index = round % 2 == 0 ? turn : measurements.size() - 1 - turn;
                results.get(index).add(measurements.get(index).start());
            }
        }
        return results;
    }
}
