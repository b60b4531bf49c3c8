package io.lnet.internal.collections;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class LongMapTest {
    @Property(seed = "988", tries = 50)
    void agreesWithAHashMapThroughPutsAndRemovals(@ForAll long seed, @ForAll @IntRange(min = 1, max = 300) int keys) {
        Random random = new Random(seed);
        long[] pool = random.longs(keys).toArray();
        pool[0] = 0;
        LongMap<Integer> map = new LongMap<>();
        Map<Long, Integer> model = new HashMap<>();
        for (int step = 0; step < 2000; step++) {
            long key = pool[random.nextInt(keys)];
            if (random.nextBoolean()) {
                assertThat(map.put(key, step)).isEqualTo(model.put(key, step));
            } else {
                map.remove(key);
                model.remove(key);
            }
        }
        for (long key : pool) {
            assertThat(map.get(key)).isEqualTo(model.get(key));
        }
    }
}
