package io.lnet.capture;

import io.lnet.internal.observe.ForwardedMessage;
import io.lnet.internal.observe.LoopObserver;
import java.util.ArrayList;
import java.util.List;

/** The captures on one loop. Only that loop may call. */
final class Recorders implements LoopObserver {
    final List<Recorder> all = new ArrayList<>();

    @Override
    public void forwarded(ForwardedMessage message) {
        for (int i = 0; i < all.size(); i++) {
            all.get(i).record(message);
        }
    }

    @Override
    public boolean needsPayloads() {
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i).withData) {
                return true;
            }
        }
        return false;
    }
}
