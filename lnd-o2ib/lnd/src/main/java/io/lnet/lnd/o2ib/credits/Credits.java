package io.lnet.lnd.o2ib.credits;

import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.lnd.o2ib.wire.FrameType;

/** The o2iblnd credits of one connection. A request costs one, and each frame returns those that its sender owes. */
public final class Credits implements HandedOver {
    /** Requests that may be sent. */
    private int credits;

    /** Credits owed to the peer. */
    private int outstanding;

    /** Receives that may yet be set aside for answers. */
    private int reserved;

    /** Requests that the peer may send. */
    private int peerCredits;

    private int highWater;

    public void open(int queueDepth) {
        credits = queueDepth;
        reserved = queueDepth;
        peerCredits = queueDepth;
    }

    /** Sets how many may be owed before a NOOP returns them. */
    public void highWater(int owed) {
        highWater = owed;
    }

    public int inHand() {
        return credits;
    }

    public void spend() {
        credits--;
    }

    public void takeReturned(int count, int queueDepth) throws ProtocolViolation {
        if (credits + count > queueDepth) {
            throw new ProtocolViolation("too many credits: " + count + " returned with " + credits
                    + " in hand, at a queue depth of " + queueDepth);
        }
        credits += count;
    }

    public void peerSpendsOn(FrameType request) throws ProtocolViolation {
        if (peerCredits == 0) {
            throw new ProtocolViolation(request + " sent without a credit");
        }
        peerCredits--;
    }

    public void oweOne() {
        outstanding++;
    }

    public int owed() {
        return outstanding;
    }

    public boolean owesMany() {
        return outstanding >= highWater;
    }

    /** A frame has been posted with all that was owed. */
    public void repaid() {
        peerCredits += outstanding;
        outstanding = 0;
    }

    /** Sets a receive aside for a request's answer, if one is left. */
    public boolean reserveAnswer() {
        if (reserved <= 0) {
            return false;
        }
        reserved--;
        return true;
    }

    public void releaseAnswer() {
        reserved++;
    }

    @Override
    public void declare(HandoverFields fields) {
        credits = fields.value("credits", credits);
        outstanding = fields.value("outstanding", outstanding);
        reserved = fields.value("reserved", reserved);
        peerCredits = fields.value("peerCredits", peerCredits);
        highWater = fields.value("highWater", highWater);
    }
}
