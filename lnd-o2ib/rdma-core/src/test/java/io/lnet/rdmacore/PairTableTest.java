package io.lnet.rdmacore;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PairTableTest {
    @Test
    void aLateCompletionDoesNotReachTheNextPairInItsSlot() {
        PairTable<String> table = new PairTable<>();
        int lasting = table.add("lasting");
        int tag = table.add("first");
        for (int i = 0; i < 5000; i++) {
            int dead = tag;
            table.remove(dead);
            tag = table.add("next");
            assertThat(tag).isNotNegative();
            assertThat(table.get(dead)).isNull();
            assertThat(table.get(tag)).isEqualTo("next");
        }
        assertThat(table.get(lasting)).isEqualTo("lasting");
        assertThat(table.all()).containsExactly("lasting", "next");
    }
}
