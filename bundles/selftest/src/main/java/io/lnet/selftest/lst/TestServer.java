package io.lnet.selftest.lst;

import io.lnet.api.Errno;
import io.lnet.api.lnd.support.LimitedLog;
import io.lnet.internal.endpoint.Buffer;
import org.slf4j.LoggerFactory;

/** Answers PING and BRW, which need no session. */
final class TestServer {
    private final Transport transport;
    private final BulkMemory bulks;
    private final LimitedLog log;

    TestServer(Transport transport) {
        this.transport = transport;
        this.log = new LimitedLog(LoggerFactory.getLogger(TestServer.class), transport.loop, null);
        this.bulks = new BulkMemory(transport);
    }

    void serve(Request request) {
        if (request.service() == Service.PING) {
            ping(request);
            return;
        }
        Bulk bulk = Bulk.ofRequest(request.frame());
        if (!Wire.areKnown(request.frame().features())) {
            request.answer(request.newReply(Errno.EPROTO));
        } else if (bulk == null) {
            request.answer(request.newReply(Errno.EINVAL));
        } else if (bulk.read()) {
            request.putBulk(bulks.lendPattern(bulk), (errno, length) -> {
                bulks.returnPattern();
                conclude(request, errno);
            });
        } else {
            long givenUpNs = transport.loop.nowNs() + Session.RPC_TIMEOUT.toNanos();
            bulks.sinksFor(bulk).request(buffer -> write(request, bulk, buffer, givenUpNs));
        }
    }

    private void ping(Request request) {
        if (request.frame().getInt(Wire.Ping.MAGIC) != Wire.Ping.MAGIC_VALUE) {
            drop(request);
            return;
        }
        request.answer(request.newReply(Wire.areKnown(request.frame().features()) ? 0 : Errno.EPROTO)
                .putInt(Wire.Ping.REPLY_MAGIC, Wire.Ping.MAGIC_VALUE)
                .putInt(Wire.Ping.REPLY_SEQUENCE, request.frame().getInt(Wire.Ping.SEQUENCE)));
    }

    /** A GET for a bulk that its caller has withdrawn would hold the sink until LNet's own timeout. */
    private void write(Request request, Bulk bulk, Buffer buffer, long givenUpNs) {
        if (transport.loop.nowNs() >= givenUpNs) {
            bulks.sinksFor(bulk).giveBack(buffer);
            drop(request);
            return;
        }
        Buffer sink = BulkMemory.asSink(buffer, bulk);
        request.getBulk(sink, (errno, length) -> {
            boolean corrupt = errno == 0
                    && (length != bulk.length()
                            || !BulkPattern.isIntact(
                                    sink, bulk.check(), request.frame().order()));
            bulks.sinksFor(bulk).giveBack(buffer);
            conclude(request, corrupt ? Errno.EBADMSG : errno);
        });
    }

    private void conclude(Request request, int errno) {
        if (errno != 0) {
            log.warn("A selftest bulk for {} failed: {}", request.caller(), Errno.describe(errno));
        }
        request.answer(request.newReply(errno));
    }

    private void drop(Request request) {
        transport.counters.dropped.incrementAndGet();
        request.drop();
    }
}
