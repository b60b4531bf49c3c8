package io.lnet.lnd.o2ib.transfer;

import com.ibm.disni.verbs.IbvWC;
import io.lnet.api.Errno;
import io.lnet.lnd.o2ib.connection.Closer;
import io.lnet.lnd.o2ib.connection.Connection;
import io.lnet.lnd.o2ib.connection.Connections;
import io.lnet.lnd.o2ib.connection.ReceiveBuffers;
import io.lnet.lnd.o2ib.connection.Transmit;
import io.lnet.lnd.o2ib.connection.Transmits;
import io.lnet.lnd.o2ib.state.Counter;
import io.lnet.lnd.o2ib.state.LaneContext;
import io.lnet.lnd.o2ib.state.WorkIds;
import io.lnet.verbs.CompletionQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands each completion of a lane to the part that posted the work. */
public final class Completions {
    private static final int POLL_BATCH = 64;

    private static final int BATCHES_BEFORE_DISCONNECT = 64;

    private final LaneContext context;
    private final CompletionQueue completions;
    private final Connections connections;
    private final Transmits transmits;
    private final Closer closer;
    private final Sender sender;
    private final Receiver receiver;
    private final Transfers transfers;
    private final Consumer<String> onFailure;
    private final IbvWC[] batch = Stream.generate(IbvWC::new).limit(POLL_BATCH).toArray(IbvWC[]::new);

    public Completions(
            LaneContext context,
            CompletionQueue completions,
            Connections connections,
            Transmits transmits,
            Closer closer,
            Sender sender,
            Receiver receiver,
            Transfers transfers,
            Consumer<String> onFailure) {
        this.context = context;
        this.completions = completions;
        this.connections = connections;
        this.transmits = transmits;
        this.closer = closer;
        this.sender = sender;
        this.receiver = receiver;
        this.transfers = transfers;
        this.onFailure = onFailure;
    }

    /** A peer's last messages may still be in the completion queue when its disconnect is heard. */
    public void pollWhatCameFirst() {
        int batches = 0;
        while (batches < BATCHES_BEFORE_DISCONNECT && poll() == POLL_BATCH) {
            batches++;
        }
    }

    public int poll() {
        int count = completions.poll(batch);
        if (count < 0) {
            completions.onReady(null);
            onFailure.accept(
                    "a completion queue failed (" + Errno.describe(-count) + "); the NI starts again by itself");
        }
        for (int i = 0; i < count; i++) {
            IbvWC completion = batch[i];
            Connection connection = connectionOf(completion.getWr_id());
            try {
                if (!dispatch(completion.getWr_id(), completion.getStatus(), completion.getByte_len())) {
                    ignore(completion);
                }
            } catch (RuntimeException | Error bug) {
                closer.survive(bug, connection);
            }
        }
        return count;
    }

    private @Nullable Connection connectionOf(long id) {
        return switch (WorkIds.kind(id)) {
            case WorkIds.RECEIVE -> connections.at(ReceiveBuffers.connectionSlot(id));
            case WorkIds.DRAIN -> null;
            default -> {
                Transmit transmit = transmits.at(id);
                yield transmit == null ? null : transmit.connection;
            }
        };
    }

    private boolean dispatch(long id, int status, int bytes) {
        return switch (WorkIds.kind(id)) {
            case WorkIds.RECEIVE -> receiver.completed(id, status, bytes);
            case WorkIds.SEND -> sender.sendCompleted(id, status, bytes);
            case WorkIds.WRITE -> sender.writeCompleted(id, status);
            case WorkIds.OPEN_KEY -> transfers.keyOpened(id, status, bytes);
            case WorkIds.REVOKE -> transfers.keyRevoked(id, status, bytes);
            case WorkIds.DRAIN -> closer.drained(id);
            default -> false;
        };
    }

    private void ignore(IbvWC completion) {
        long id = completion.getWr_id();
        boolean ofTransmit = WorkIds.kind(id) != WorkIds.RECEIVE && WorkIds.kind(id) != WorkIds.DRAIN;
        Transmit transmit = ofTransmit ? transmits.at(id) : null;
        context.count(Counter.UNMATCHED_COMPLETIONS, 1);
        context.log()
                .warn(
                        "ignored a completion with status {} that matches no outstanding post: id 0x{}, {}",
                        completion.getStatus(),
                        Long.toHexString(id),
                        transmit == null ? "no transmit" : transmit);
    }
}
