package io.lnet.api.lnd.support;

import io.lnet.api.LogLimiter;
import io.lnet.api.io.EventLoop;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Warnings about one subject that a peer or a device could turn into a flood. One loop uses an instance. */
public final class LimitedLog {
    private final Logger logger;
    private final EventLoop loop;
    private final @Nullable Object subject;
    private final LogLimiter limiter = new LogLimiter();

    /** Each line begins with the subject, unless that is null. */
    public LimitedLog(Logger logger, EventLoop loop, @Nullable Object subject) {
        this.logger = logger;
        this.loop = loop;
        this.subject = subject;
    }

    /** The pattern is SLF4J's. */
    public void warn(String pattern, @Nullable Object... arguments) {
        if (limiter.allows(loop.nowNs())) {
            logger.warn((subject == null ? "" : subject + ": ") + pattern + limiter.suppressedNote(), arguments);
        }
    }
}
