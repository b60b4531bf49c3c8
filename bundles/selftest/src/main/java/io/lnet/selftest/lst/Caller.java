package io.lnet.selftest.lst;

import io.lnet.api.Errno;
import io.lnet.api.io.Platform;
import java.time.Duration;

/** Starts RPCs, and holds what they share. */
final class Caller {
    private static final int MAX_CONTROL_CALLS = 2048;
    private static final int MAX_TEST_CALLS = 4096;

    final Transport transport;
    final Exposures exposures;
    final BulkMemory bulks;

    private final Pool controlFrames;
    private final Pool testFrames;
    private final Platform platform;
    private int pingSequence;

    Caller(Platform platform, Transport transport) {
        this.platform = platform;
        this.transport = transport;
        exposures = new Exposures(transport, platform.wallClockNs());
        bulks = new BulkMemory(transport);
        controlFrames = transport.newPool(2 * Frame.BYTES, MAX_CONTROL_CALLS);
        testFrames = transport.newPool(2 * Frame.BYTES, MAX_TEST_CALLS);
    }

    void control(Destination to, Service service, Frame request, Call.Outcome outcome) {
        new Call(this, controlFrames, to, service, request, null, outcome).start();
    }

    Call brw(Destination to, int features, Bulk bulk, Call.Outcome outcome) {
        Frame request = bulk.intoRequest(Frame.of(Service.BRW.requestType, features));
        Call call = new Call(this, testFrames, to, Service.BRW, request, bulk, outcome);
        call.start();
        return call;
    }

    Call ping(Destination to, int features, Call.Outcome outcome) {
        int sequence = pingSequence++;
        Duration now = Duration.ofNanos(platform.wallClockNs());
        Frame request = Frame.of(Service.PING.requestType, features)
                .putInt(Wire.Ping.MAGIC, Wire.Ping.MAGIC_VALUE)
                .putInt(Wire.Ping.SEQUENCE, sequence)
                .putLong(Wire.Ping.SECONDS, now.toSeconds())
                .putLong(Wire.Ping.NANOSECONDS, now.toNanosPart());
        Call call = new Call(this, testFrames, to, Service.PING, request, null, (errno, reply) -> {
            boolean garbled = errno == 0 && reply != null && !isEcho(reply, sequence);
            outcome.ended(garbled ? Errno.EBADMSG : errno, reply);
        });
        call.start();
        return call;
    }

    private static boolean isEcho(Frame reply, int sequence) {
        return reply.getInt(Wire.Ping.REPLY_MAGIC) == Wire.Ping.MAGIC_VALUE
                && reply.getInt(Wire.Ping.REPLY_SEQUENCE) == sequence;
    }
}
