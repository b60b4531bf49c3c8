package io.lnet.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.internal.observe.RpcHead;
import io.lnet.testkit.traffic.Rpcs;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The head of an RPC is read within the payload's bounds, and claims no more than one RPC can move. */
final class RpcTarget implements Target {
    @Override
    public boolean accepts(byte[] input) {
        RpcHead head = new RpcHead();
        boolean known = head.read(MemorySegment.ofArray(input.clone()).asReadOnly(), 0, input.length);
        if (known) {
            assertThat(head.readBytes() + head.writeBytes()).isBetween(0L, 64L << 20);
        }
        return known;
    }

    @Override
    public List<byte[]> seeds() {
        return List.of(
                Rpcs.request(Rpcs.WRITE, "dd.0", 0, 4096, 8192), Rpcs.request(Rpcs.GETATTR, "ls.0", 0), Rpcs.reply());
    }
}
