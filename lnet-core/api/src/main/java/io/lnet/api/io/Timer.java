package io.lnet.api.io;

import org.osgi.annotation.versioning.ProviderType;

/** A reusable one-shot timer. Scheduling does not allocate, and an idle timer costs nothing. Only its loop may call. */
@ProviderType
public interface Timer {
    /** Fires once when {@link EventLoop#nowNs} reaches the deadline, in place of any earlier schedule. */
    void scheduleAt(long deadlineNs);

    void cancel();

    boolean isScheduled();
}
