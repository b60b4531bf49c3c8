package io.lnet.verbs;

import io.lnet.api.lnd.Handle;
import java.util.List;

/** One loop's verbs handles, as they stand in a handover. The ids are all those of the channel that its user owns. */
public record LoopHandles(EventChannel channel, CompletionQueue completions, List<CmId> ids) implements Handle {
    public LoopHandles {
        ids = List.copyOf(ids);
    }

    /** A destroyed queue pair touches no memory, so there is nothing to wait for. */
    @Override
    public void abandon(Runnable whenQuiet) {
        ids.stream().filter(CmId::isOpen).forEach(Teardown::destroy);
        if (channel.isOpen()) {
            Teardown.attempt("destroy an event channel", channel::destroyEventChannel);
        }
        if (completions.isOpen()) {
            Teardown.attempt("destroy a completion queue", completions::destroyCQ);
        }
        whenQuiet.run();
    }
}
