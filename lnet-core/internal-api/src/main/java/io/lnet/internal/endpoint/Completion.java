package io.lnet.internal.endpoint;

/** Hears that a PUT or GET has ended. It runs on a loop, so it must not block. */
@FunctionalInterface
public interface Completion {
    /** The error number is 0 on success; a response that never comes gives ETIMEDOUT. */
    void completed(int errno, int length);
}
