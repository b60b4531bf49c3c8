package io.lnet.router.forward;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The messages whose end a lane has yet to report, linked through the messages so that nothing is allocated. */
final class LentMessages {
    private @Nullable Transit latest;

    void add(Transit message) {
        message.lender = this;
        message.lentEarlier = latest;
        if (latest != null) {
            latest.lentLater = message;
        }
        latest = message;
    }

    boolean has(Transit message) {
        return equals(message.lender);
    }

    /** The lane is at fault if it has no such message, and nothing changes. */
    Transit remove(Transit message) {
        if (!has(message)) {
            throw new IllegalStateException("the LND has ended a message that it does not have");
        }
        if (message.lentLater == null) {
            latest = message.lentEarlier;
        } else {
            message.lentLater.lentEarlier = message.lentEarlier;
        }
        if (message.lentEarlier != null) {
            message.lentEarlier.lentLater = message.lentLater;
        }
        message.lender = null;
        message.lentEarlier = null;
        message.lentLater = null;
        return message;
    }

    /** A copy, the oldest first. */
    List<Transit> all() {
        List<Transit> all = new ArrayList<>();
        for (Transit message = latest; message != null; message = message.lentEarlier) {
            all.add(message);
        }
        return all.reversed();
    }
}
