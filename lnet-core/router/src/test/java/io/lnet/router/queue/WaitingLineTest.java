package io.lnet.router.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.router.queue.Waiter.Precedence;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WaitingLineTest {
    private static final int MIB = 1 << 20;

    private final WaitingLine<Item> line = new WaitingLine<>();

    private static final class Item extends Waiter {
        private final Precedence precedence;
        private final long flow;
        private final int bytes;

        Item(Precedence precedence, long flow, int bytes) {
            this.precedence = precedence;
            this.flow = flow;
            this.bytes = bytes;
        }

        @Override
        public void granted() {}

        @Override
        public Precedence precedence() {
            return precedence;
        }

        @Override
        public long flow() {
            return flow;
        }

        @Override
        public int wireBytes() {
            return bytes;
        }
    }

    private List<Item> add(int count, Precedence precedence, long flow, int bytes) {
        List<Item> items = IntStream.range(0, count)
                .mapToObj(i -> new Item(precedence, flow, bytes))
                .toList();
        items.forEach(line::add);
        return items;
    }

    private List<Item> take(int count) {
        return Stream.generate(line::next).limit(count).toList();
    }

    @Test
    void locksGoBeforeSmallMessagesAndThoseBeforeBulk() {
        Item bulk = add(1, Precedence.BULK, 1, MIB).getFirst();
        Item small = add(1, Precedence.SMALL, 1, 100).getFirst();
        Item lock = add(1, Precedence.LOCK, 1, 100).getFirst();

        assertThat(take(3)).containsExactly(lock, small, bulk);
    }

    @Test
    void aFloodOfLocksStarvesNeitherSmallMessagesNorBulk() {
        Item bulk = add(1, Precedence.BULK, 1, MIB).getFirst();
        Item small = add(1, Precedence.SMALL, 1, 100).getFirst();
        List<Item> locks = add(300, Precedence.LOCK, 1, 100);

        assertThat(take(256)).isEqualTo(locks.subList(0, 256));
        assertThat(take(3)).containsExactly(bulk, small, locks.get(256));
    }

    @Test
    void flowsGetEqualBytesWhateverTheirSizesAndBacklogs() {
        add(200, Precedence.BULK, 1, MIB);
        add(200, Precedence.BULK, 2, MIB / 16);

        assertThat(take(170)).filteredOn(item -> item.flow == 1).hasSize(10);
    }

    @Test
    void aFlowWithOneMessageWaitingAtATimeGetsItsBytesToo() {
        add(1, Precedence.BULK, 1, MIB);
        add(1, Precedence.BULK, 2, MIB / 16);
        int large = 0;
        for (int i = 0; i < 170; i++) {
            Item served = line.next();
            large += served.flow == 1 ? 1 : 0;
            add(1, Precedence.BULK, served.flow, served.bytes);
        }

        assertThat(large).isEqualTo(10);
    }

    @Test
    void aFlowIsNotChargedForMessagesThatWereDropped() {
        add(50, Precedence.BULK, 2, MIB);
        add(32, Precedence.BULK, 1, MIB).reversed().forEach(line::remove);
        Item later = add(1, Precedence.BULK, 1, MIB).getFirst();

        assertThat(take(2)).contains(later);
    }

    @Test
    void aMessageThatLeavesTheLineIsNotServed() {
        List<Item> items = add(3, Precedence.SMALL, 1, 100);
        line.remove(items.get(1));

        assertThat(take(line.size())).containsExactly(items.get(0), items.get(2));
    }
}
