package io.lnet.lnd.o2ib;

import io.lnet.api.lnd.Handover;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.lnd.o2ib.wire.Frame;
import io.lnet.lnd.o2ib.wire.FrameType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The handover of transmits. Each keeps its index, since work ids and cookies that are under way hold it. */
final class TransmitFormat {
    private TransmitFormat() {}

    static List<Handover> write(TransmitList list, long nowNs) {
        List<Handover> saved = new ArrayList<>();
        for (Transmit transmit = list.first(); transmit != null; transmit = transmit.next) {
            saved.add(write(transmit, nowNs));
        }
        return saved;
    }

    static void fill(TransmitList list, O2ibLane lane, @Nullable Connection connection, List<Handover> saved) {
        for (Handover each : saved) {
            Transmit transmit = lane.transmits.all.get(each.getInt("index"));
            transmit.connection = connection;
            read(transmit, each, lane.loop.nowNs());
            list.add(transmit);
        }
    }

    private static Handover write(Transmit transmit, long nowNs) {
        return new Handover()
                .put("index", transmit.index)
                .put("type", transmit.type)
                .putObject("message", transmit.message)
                .putObject("hold", transmit.hold == null ? null : new Handover.Hold(transmit.hold))
                .put("timeLeftNs", transmit.deadlineNs - nowNs)
                .put("health", transmit.health)
                .put("errno", transmit.errno)
                .put("sendId", transmit.sendId)
                .put("writesPosted", transmit.writesPosted)
                .put("awaitedCookie", transmit.awaitedCookie)
                .put("peerCookie", transmit.peerCookie)
                .put("status", transmit.status)
                .put("owesPutDone", transmit.owesPutDone)
                .put("keyOpen", transmit.keyOpen)
                .put("key", transmit.key)
                .put("revokeId", transmit.keyWorkId)
                .put("postFailed", transmit.postFailed)
                .put("remoteKey", transmit.remoteKey)
                .put("fragmentAddresses", Arrays.copyOf(transmit.fragmentAddresses, transmit.fragments))
                .put("fragmentLengths", widen(transmit.fragmentLengths, transmit.fragments));
    }

    private static void read(Transmit transmit, Handover saved, long nowNs) {
        transmit.type = saved.getEnum("type", FrameType.class);
        transmit.message = saved.findObject("message", Message.class);
        Handover.Hold hold = saved.findObject("hold", Handover.Hold.class);
        transmit.hold = hold == null ? null : hold.release();
        transmit.deadlineNs = nowNs + saved.getLong("timeLeftNs");
        transmit.health = saved.getEnum("health", HealthStatus.class);
        transmit.errno = saved.getInt("errno");
        transmit.sendId = saved.getLong("sendId");
        transmit.writesPosted = saved.getInt("writesPosted");
        transmit.awaitedCookie = saved.getLong("awaitedCookie");
        transmit.peerCookie = saved.getLong("peerCookie");
        transmit.status = saved.getInt("status");
        transmit.owesPutDone = saved.getFlag("owesPutDone");
        transmit.keyOpen = saved.getFlag("keyOpen");
        transmit.key = saved.getInt("key");
        transmit.keyWorkId = saved.getLong("revokeId");
        transmit.postFailed = saved.getFlag("postFailed");
        transmit.remoteKey = saved.getInt("remoteKey");
        long[] addresses = saved.getLongs("fragmentAddresses");
        transmit.fragments = addresses.length;
        if (addresses.length > transmit.fragmentAddresses.length) {
            transmit.fragmentAddresses = new long[Frame.MAX_FRAGMENTS];
            transmit.fragmentLengths = new int[Frame.MAX_FRAGMENTS];
        }
        System.arraycopy(addresses, 0, transmit.fragmentAddresses, 0, addresses.length);
        narrow(saved.getLongs("fragmentLengths"), transmit.fragmentLengths);
    }

    static long[] widen(int[] values, int count) {
        long[] wide = new long[count];
        for (int i = 0; i < count; i++) {
            wide[i] = values[i];
        }
        return wide;
    }

    static void narrow(long[] values, int[] into) {
        for (int i = 0; i < values.length; i++) {
            into[i] = (int) values[i];
        }
    }
}
