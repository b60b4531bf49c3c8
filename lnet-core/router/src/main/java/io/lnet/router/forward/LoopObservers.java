package io.lnet.router.forward;

import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.api.message.Header;
import io.lnet.internal.observe.ForwardedMessage;
import io.lnet.internal.observe.LoopObserver;
import io.lnet.internal.observe.Observer;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Shows one loop's forwarded messages to the observers. Only that loop may call. */
public final class LoopObservers implements ForwardedMessage {
    private final EventLoop events;
    private final Map<Observer, LoopObserver> installed = new LinkedHashMap<>();
    private LoopObserver[] all = {};
    private @Nullable Transit shown;

    LoopObservers(EventLoop events) {
        this.events = events;
    }

    public void add(Observer observer) {
        installed.put(observer, observer.on(events));
        publish();
    }

    public void remove(Observer observer) {
        installed.remove(observer);
        publish();
    }

    private void publish() {
        all = installed.values().toArray(LoopObserver[]::new);
    }

    /** A message that a dead socket hands back is sent twice, and shown once. */
    void forwarded(Transit message) {
        if (all.length == 0 || message.observed) {
            return;
        }
        message.observed = true;
        shown = message;
        forwarded(this);
    }

    void forwarded(ForwardedMessage message) {
        for (LoopObserver observer : all) {
            try {
                observer.forwarded(message);
            } catch (RuntimeException | Error bug) {
                installed.values().remove(observer);
                publish();
                // The message goes on, and the loop reports the bug as it does any other.
                events.execute(() -> {
                    throw bug;
                });
            }
        }
    }

    boolean needPayloads() {
        for (LoopObserver observer : all) {
            if (observer.needsPayloads()) {
                return true;
            }
        }
        return false;
    }

    private Transit shown() {
        return Objects.requireNonNull(shown);
    }

    @Override
    public Header header() {
        return shown().header;
    }

    @Override
    public Nid sender() {
        return shown().sender().nid();
    }

    @Override
    public Nid nextHop() {
        return shown().path.nextHop().nid();
    }

    @Override
    public long arrivedNs() {
        return shown().arrivedNs;
    }

    @Override
    public MemorySegment memory() {
        return shown().slab.memory();
    }

    @Override
    public long offset() {
        return shown().offset;
    }

    @Override
    public int readableBytes() {
        return shown().readableBytes();
    }
}
