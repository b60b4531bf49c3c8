package io.lnet.selftest.lst;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;

/** What {@code lst stat} and {@code lst show_error} read. They outlive sessions, and wrap as they do on the wire. */
final class RpcCounters {
    /** Any thread may count here. */
    final AtomicInteger dropped = new AtomicInteger();

    int errors;
    int sent;
    int received;
    int expired;
    long bytesGot;
    long bytesPut;

    void writeTo(ByteBuffer reply) {
        reply.putInt(errors).putInt(sent).putInt(received).putInt(dropped.get()).putInt(expired);
        reply.putLong(bytesGot).putLong(bytesPut);
    }
}
