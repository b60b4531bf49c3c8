package io.lnet.lnd.tcp.transfer;

import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.memory.Memory;
import io.lnet.api.memory.Slab;
import java.util.ArrayDeque;

/**
 * A lane's buffers for frame headers and read-ahead. A connection borrows one while it reads, and keeps it only if it must
 * wait for the router with unparsed frames in it. An idle connection has none.
 */
final class ReadBuffers implements HandedOver {
    /** Enough for a whole burst of frames that carry a page each. */
    static final int BYTES = 132 * 1024;

    static final int MAX_KEPT = 64;

    private final Memory memory;
    private final ArrayDeque<Slab> spare = new ArrayDeque<>();
    private int lent;

    ReadBuffers(Memory memory) {
        this.memory = memory;
    }

    Slab borrow() {
        lent++;
        return spare.isEmpty() ? memory.allocate(BYTES) : spare.pop();
    }

    /** Whether the latest borrower could keep its buffer. If not, it must not read ahead. */
    boolean mayKeep() {
        return lent <= MAX_KEPT;
    }

    void giveBack(Slab buffer) {
        lent--;
        spare.push(buffer);
    }

    void free() {
        spare.forEach(memory::free);
        spare.clear();
    }

    @Override
    public void declare(HandoverFields fields) {
        fields.each("spareBuffers", Slab.class, spare);
        lent = fields.value("lentBuffers", lent);
    }
}
