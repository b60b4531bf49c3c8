package io.lnet.selftest.lst;

import io.lnet.api.io.EventLoop;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.Completion;
import io.lnet.internal.endpoint.Endpoint;
import io.lnet.internal.endpoint.Target;
import java.util.ArrayList;
import java.util.List;

/** The node's endpoint, with each completion brought to the control loop, and the pools whose buffers pass through it. */
final class Transport {
    final EventLoop loop;
    final Endpoint endpoint;
    final RpcCounters counters = new RpcCounters();

    private final List<Pool> pools = new ArrayList<>();

    Transport(EventLoop loop, Endpoint endpoint) {
        this.loop = loop;
        this.endpoint = endpoint;
    }

    Pool newPool(int bufferBytes, int limit) {
        Pool pool = new Pool(loop, endpoint.memory(), bufferBytes, limit);
        pools.add(pool);
        return pool;
    }

    void put(Target target, Buffer payload, Completion completion) {
        endpoint.put(target, 0, payload, false, onLoop(completion));
    }

    void get(Target target, Buffer sink, Completion completion) {
        endpoint.get(target, sink, onLoop(completion));
    }

    /** A completion for any thread, which counts a failure and goes on to the given one. */
    Completion onLoop(Completion completion) {
        return (errno, length) -> loop.execute(() -> {
            if (errno != 0) {
                counters.errors++;
            }
            completion.completed(errno, length);
        });
    }

    void close() {
        pools.forEach(Pool::close);
    }
}
