package io.lnet.router.forward;

import io.lnet.api.Nid;
import io.lnet.api.io.PathSignals;
import io.lnet.api.lnd.Burst;
import io.lnet.api.lnd.Lane;
import io.lnet.api.message.Message;
import io.lnet.router.errors.LndFailures.Remedy;

/**
 * A lane that never throws. A message stays lent when its call fails, because the lane may have kept it. The handover that
 * follows shows whether it has.
 */
record GuardedLane(Lane lane, LanePort port) implements Lane {
    @Override
    public void send(Message message) {
        port.lent.add((Transit) message);
        try {
            lane.send(message);
        } catch (RuntimeException | Error bug) {
            port.failures.threw(bug, Remedy.HANDOVER);
        }
    }

    @Override
    public void offer(Burst burst) {
        try {
            lane.offer(burst);
        } catch (RuntimeException | Error bug) {
            port.failures.threw(bug, Remedy.HANDOVER);
            ((BurstTransit) burst).doubt();
            // Its connection may have stopped inside a frame.
            disconnect(burst.nextHop(), "the LND threw as it wrote a burst");
        }
    }

    @Override
    public void resume(Message message) {
        Nid sender = message.neighbour();
        port.lent.add((Transit) message);
        try {
            lane.resume(message);
        } catch (RuntimeException | Error bug) {
            port.failures.threw(bug, Remedy.HANDOVER);
            // Its connection could wait for this call for ever, and a second call could serve the message twice.
            disconnect(sender, "the LND threw as it took a message");
        }
    }

    @Override
    public boolean takesPipes() {
        try {
            return lane.takesPipes();
        } catch (RuntimeException | Error bug) {
            port.failures.threw(bug, Remedy.NONE);
            return false;
        }
    }

    @Override
    public long sendProgress(Nid neighbour) {
        try {
            return lane.sendProgress(neighbour);
        } catch (RuntimeException | Error bug) {
            return unknownProgress(bug);
        }
    }

    @Override
    public long receiveProgress(Nid neighbour) {
        try {
            return lane.receiveProgress(neighbour);
        } catch (RuntimeException | Error bug) {
            return unknownProgress(bug);
        }
    }

    /** It changes, so that the neighbour is not blamed. */
    private long unknownProgress(Throwable bug) {
        port.failures.threw(bug, Remedy.NONE);
        return port.loop().nowNs();
    }

    @Override
    public void addPathSignals(Nid neighbour, PathSignals signals) {
        try {
            lane.addPathSignals(neighbour, signals);
        } catch (RuntimeException | Error bug) {
            port.failures.threw(bug, Remedy.NONE);
        }
    }

    @Override
    public void recall(Nid neighbour) {
        guard(() -> lane.recall(neighbour));
    }

    @Override
    public void disconnect(Nid neighbour, String cause) {
        guard(() -> lane.disconnect(neighbour, cause));
    }

    @Override
    public void abandon(Nid neighbour) {
        guard(() -> lane.abandon(neighbour));
    }

    @Override
    public void close(Runnable whenClosed) {
        throw new UnsupportedOperationException("its lndSlot closes the lane");
    }

    private void guard(Runnable call) {
        try {
            call.run();
        } catch (RuntimeException | Error bug) {
            port.failures.threw(bug, Remedy.HANDOVER);
        }
    }
}
