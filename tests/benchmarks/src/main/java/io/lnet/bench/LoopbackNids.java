package io.lnet.bench;

import io.lnet.api.NetId;
import io.lnet.api.Nid;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** NIDs by the thousand, each with a loopback address that nothing else in this process has. */
final class LoopbackNids {
    private static final AtomicInteger LAST_HOST =
            new AtomicInteger((127 << 24) | (ThreadLocalRandom.current().nextInt(200, 250) << 16));

    private LoopbackNids() {}

    static Nid next(NetId net) {
        // The JDK does not bind to a loopback address that ends in 255.
        return Nid.of(net, LAST_HOST.updateAndGet(last -> last + ((last & 0xFF) == 254 ? 3 : 1)));
    }

    static List<Nid> next(NetId net, int count) {
        return Stream.generate(() -> next(net)).limit(count).toList();
    }
}
