package io.lnet.capture;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Platform;
import io.lnet.internal.observe.Captures;
import io.lnet.internal.observe.LoopObserver;
import io.lnet.internal.observe.Observer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Runs the captures of one router. */
@Component(
        service = {Observer.class, Captures.class},
        immediate = true)
public final class CaptureService implements Observer, Captures {
    private static final int MAX_CAPTURES = 4;

    private final Platform platform;
    private final List<Recorders> loops;
    private final Set<RunningCapture> running = new HashSet<>();

    @Activate
    public CaptureService(@Reference Platform platform) {
        this.platform = platform;
        loops = platform.loops().stream().map(loop -> new Recorders()).toList();
    }

    @Override
    public LoopObserver on(EventLoop loop) {
        return loops.get(loop.index());
    }

    @Override
    public synchronized Capture start(Filter filter, boolean withData) {
        running.removeIf(RunningCapture::isClosed);
        if (running.size() >= MAX_CAPTURES) {
            throw new IllegalArgumentException(MAX_CAPTURES + " captures are running, which is the limit");
        }
        RunningCapture capture = new RunningCapture(platform, loops, filter, withData);
        running.add(capture);
        return capture;
    }

    @Deactivate
    public synchronized void close() {
        running.forEach(RunningCapture::close);
    }
}
