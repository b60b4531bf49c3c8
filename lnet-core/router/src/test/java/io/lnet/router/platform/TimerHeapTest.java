package io.lnet.router.platform;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.router.queue.RankedHeap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The heap as a loop uses it for its timers. */
class TimerHeapTest {
    @Property(seed = "988")
    void timersComeOutByDeadlineAndThenInTheOrderOfScheduling(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        RankedHeap<RankedHeap.Entry> heap = new RankedHeap<>();
        List<Integer> fired = new ArrayList<>();
        List<RankedHeap.Entry> entries =
                IntStream.range(0, 40).mapToObj(id -> new RankedHeap.Entry()).toList();
        Map<Integer, Long> deadlines = new LinkedHashMap<>();
        for (int step = 0; step < 200; step++) {
            int id = random.nextInt(entries.size());
            deadlines.remove(id);
            if (random.nextInt(3) == 0) {
                heap.remove(entries.get(id));
            } else {
                deadlines.put(id, random.nextLong(30));
                heap.put(entries.get(id), deadlines.get(id));
            }
        }
        for (RankedHeap.Entry due = heap.pollUpTo(20, heap.mark()); due != null; due = heap.pollUpTo(20, heap.mark())) {
            fired.add(entries.indexOf(due));
        }
        assertThat(fired)
                .isEqualTo(deadlines.keySet().stream()
                        .filter(id -> deadlines.get(id) <= 20)
                        .sorted(Comparator.comparing(deadlines::get))
                        .toList());
    }
}
