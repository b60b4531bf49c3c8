package io.lnet.router.table;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WaitingLineTest {
    private record Waiter(int number, boolean isBulk) implements CreditQueue.Waiter {
        @Override
        public void granted() {}
    }

    @Test
    void aFloodOfSmallMessagesLetsBulkThroughButNotAheadOfTheUrgent() {
        WaitingLine line = new WaitingLine();
        line.add(new Waiter(0, true), false);
        for (int i = 0; i < 300; i++) {
            line.add(new Waiter(i, false), false);
        }
        for (int i = 0; i < 256; i++) {
            assertThat(line.next()).isEqualTo(new Waiter(i, false));
        }
        line.add(new Waiter(-1, true), true);

        assertThat(line.next()).isEqualTo(new Waiter(-1, true));
        assertThat(line.next()).isEqualTo(new Waiter(0, true));
        assertThat(line.next()).isEqualTo(new Waiter(256, false));
    }
}
