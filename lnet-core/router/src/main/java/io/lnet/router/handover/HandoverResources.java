package io.lnet.router.handover;

import io.lnet.api.io.Listener;
import io.lnet.api.io.StreamSocket;
import io.lnet.api.lnd.Handle;
import io.lnet.api.lnd.Handover;
import io.lnet.api.memory.Memory;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.Message;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The live things in a handover, each once. The router winds them up itself when no successor comes. */
final class HandoverResources {
    private final List<Object> contents = new ArrayList<>();

    HandoverResources(Handover handover) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        handover.visit(value -> {
            if (!(value instanceof Long) && seen.add(value)) {
                contents.add(value);
            }
        });
    }

    int messageCount() {
        return all(Message.class).size();
    }

    /** On the part's loop. Memory is let go last, when no device can still touch it. The messages may then be ended. */
    CompletableFuture<Void> windUp(Memory memory) {
        all(Listener.class).forEach(Listener::close);
        all(StreamSocket.class).forEach(StreamSocket::close);
        List<CompletableFuture<Boolean>> quiet = new ArrayList<>();
        for (Handle handle : all(Handle.class)) {
            CompletableFuture<Boolean> abandoned = new CompletableFuture<>();
            quiet.add(abandoned);
            handle.abandon(() -> abandoned.complete(true));
        }
        return CompletableFuture.allOf(quiet.toArray(CompletableFuture<?>[]::new))
                .thenRun(() -> {
                    all(Handover.Hold.class).forEach(hold -> hold.release().run());
                    all(Slab.class).forEach(memory::free);
                });
    }

    private <T> List<T> all(Class<T> kind) {
        return contents.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
