package io.lnet.verbs;

import io.lnet.api.lnd.Handle;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** One loop's verbs handles, as they stand in a handover. The ids are all those of the channel that its user owns. */
public record LoopHandles(EventChannel channel, CompletionQueue completions, List<CmId> ids) implements Handle {
    public LoopHandles {
        ids = List.copyOf(ids);
    }

    @Override
    public void abandon(Runnable whenQuiet) {
        ids.stream().filter(CmId::isOpen).forEach(Teardown::destroy);
        if (channel.isOpen()) {
            Teardown.attempt("destroy an event channel", channel::destroyEventChannel);
        }
        if (completions.isOpen()) {
            Teardown.attempt("destroy a completion queue", completions::destroyCQ);
        }
        AtomicInteger left = new AtomicInteger(ids.size() + 1);
        Runnable oneIsQuiet = () -> {
            if (left.decrementAndGet() == 0) {
                whenQuiet.run();
            }
        };
        ids.forEach(id -> id.whenQuiet(oneIsQuiet));
        oneIsQuiet.run();
    }
}
