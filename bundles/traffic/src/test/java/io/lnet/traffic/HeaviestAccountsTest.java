package io.lnet.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.internal.observe.Grouping;
import io.lnet.internal.observe.TrafficReport;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class HeaviestAccountsTest {
    private static final long ONE = 4096;
    private final HeaviestAccounts accounts = new HeaviestAccounts();

    @Test
    void amongAMillionKeysTheHeavyAreKeptWithinTheStatedError() {
        Random random = new Random(988);
        Map<String, Long> heavy = new HashMap<>();
        for (long key = 1000; key < 1_001_000; key++) {
            accounts.of(key).add(random.nextInt(1000), 0, 0);
            // These begin when the table has long been full.
            if (key > 500_000 && key % 100 == 0) {
                int chosen = random.nextInt(20);
                accounts.of(chosen).add(1 << 20, 0, 0);
                heavy.merge(Integer.toString(chosen), 1L << 20, Long::sum);
            }
        }

        TrafficReport report = accounts.report(Grouping.USER, 0);
        assertThat(report.rows()).hasSizeLessThanOrEqualTo(HeaviestAccounts.CAPACITY);
        assertThat(report.rows().stream().sorted(TrafficReport.Row.MOST_BYTES).limit(20))
                .allSatisfy(row ->
                        assertThat(heavy.get(row.key())).isBetween(row.bytes(), row.bytes() + row.maxMissedBytes()));
        long total = 1_000_000 * (ONE + 1000) + 5000 * (ONE + (1 << 20));
        assertThat(report.maxMissedBytes()).isBetween(1L, total / (HeaviestAccounts.CAPACITY / 2));
    }

    @Property(seed = "988", tries = 20)
    void noKeyHasMoreThanItsRowAndItsErrorSay(@ForAll long seed) {
        Random random = new Random(seed);
        HeaviestAccounts table = new HeaviestAccounts();
        Map<String, Long> truth = new HashMap<>();
        for (int i = 0; i < 30_000; i++) {
            int key = random.nextInt(1 + random.nextInt(8000));
            int bytes = random.nextInt(1 << random.nextInt(21));
            table.of(key).add(bytes, 0, 0);
            truth.merge(Integer.toString(key), (long) bytes, Long::sum);
        }

        TrafficReport report = table.report(Grouping.USER, 0);
        for (TrafficReport.Row row : report.rows()) {
            assertThat(truth.remove(row.key())).isBetween(row.bytes(), row.bytes() + row.maxMissedBytes());
        }
        assertThat(truth.values()).isNotEmpty().allMatch(bytes -> bytes <= report.maxMissedBytes());
    }
}
