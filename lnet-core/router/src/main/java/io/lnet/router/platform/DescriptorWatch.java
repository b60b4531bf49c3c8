package io.lnet.router.platform;

import io.lnet.api.io.Watch;

/** Waits on a descriptor that is not one of our sockets, such as a verbs event channel. */
final class DescriptorWatch extends Interest implements Watch {
    private final Runnable onReadable;

    DescriptorWatch(NativeLoop loop, int descriptor, Runnable onReadable) {
        super(loop, descriptor);
        this.onReadable = onReadable;
    }

    /** A hang-up counts as readable, since only a read tells the owner of it. With nothing left to read, it comes once. */
    @Override
    void onEvents(int events) {
        if ((events & READ) == 0) {
            cancel();
        }
        onReadable.run();
    }

    @Override
    void onUnwatchable() {
        cancel();
    }
}
