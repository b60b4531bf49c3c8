package io.lnet.api.io;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Hears of a socket's readiness, on the loop that it is attached to. Readiness is level-triggered. A handler that
 * throws would be called for ever, so its socket then fails with EIO.
 */
@ConsumerType
public interface SocketHandler {
    /** A read would return bytes or the end of the stream. */
    void onReadable();

    /** A write would take bytes, or a connect has succeeded. */
    void onWritable();

    /** The connect failed or the connection broke, whatever was asked for. It comes once, and nothing follows it. */
    void onError(int errno);
}
