package io.lnet.lnd.tcp.transfer;

import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.lnd.support.TransmitList;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A lane's transmits: it lends them, and ends them with their messages. */
public final class Transmits {
    private final LaneHost host;
    private final ArrayDeque<Transmit> spare = new ArrayDeque<>();

    public Transmits(LaneHost host) {
        this.host = host;
    }

    /** A frame for the message, or a NOOP for null. */
    public Transmit take(@Nullable Message message) {
        Transmit transmit = spare.isEmpty() ? new Transmit() : spare.pop();
        transmit.message = message;
        transmit.cookie0 = 0;
        transmit.cookie1 = 0;
        transmit.checksum = 0;
        return transmit;
    }

    /** Ends a transmit that is in no queue. */
    public void finish(Transmit transmit, int errno, HealthStatus status) {
        Message message = transmit.message;
        recycle(transmit);
        if (message != null) {
            host.sent(message, errno, status);
        }
    }

    void recycle(Transmit transmit) {
        transmit.message = null;
        spare.push(transmit);
    }

    public void failAll(TransmitList<Transmit> queue, int errno, HealthStatus status) {
        while (!queue.isEmpty()) {
            finish(queue.removeFirst(), errno, status);
        }
    }

    public void declare(HandoverFields fields, String key, TransmitList<Transmit> queue) {
        fields.parts(key, queue, saved -> {
            Transmit transmit = take(null);
            queue.add(transmit);
            return transmit;
        });
    }
}
