package io.lnet.selftest.lst;

import io.lnet.api.Nid;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.Completion;
import io.lnet.internal.endpoint.Target;

/** Another node's RPC, which holds one of a {@link Callee}'s buffers until it is answered or dropped. */
record Request(Service service, Frame frame, Nid caller, Nid calledAs, Transport transport, Pool pool, Buffer buffer) {
    /** A reply to fill in, with the request's features if this node knows them. */
    Frame newReply(int status) {
        int features = Wire.areKnown(frame.features()) ? frame.features() : Wire.BULK_LEN;
        return Frame.of(service.replyType(), features).putInt(Wire.STATUS, status);
    }

    void answer(Frame reply) {
        reply.writeTo(buffer);
        transport.put(exposedAt(Wire.REPLY_ID), buffer, (errno, length) -> pool.giveBack(buffer));
    }

    /** Ends it with no reply. */
    void drop() {
        pool.giveBack(buffer);
    }

    void putBulk(Buffer source, Completion completion) {
        transport.put(exposedAt(Wire.BULK_ID), source, (errno, length) -> {
            transport.counters.bytesPut += length;
            completion.completed(errno, length);
        });
    }

    void getBulk(Buffer sink, Completion completion) {
        transport.get(exposedAt(Wire.BULK_ID), sink, (errno, length) -> {
            transport.counters.bytesGot += length;
            completion.completed(errno, length);
        });
    }

    private Target exposedAt(int idField) {
        return new Target(caller, Service.ANSWER_PORTAL, frame.getLong(idField), 0, calledAs);
    }
}
