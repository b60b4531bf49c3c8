package io.lnet.fuzz;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.internal.admin.PingInfo;
import io.lnet.router.discovery.PingCodec;
import io.lnet.testkit.support.Bytes;
import io.lnet.testkit.traffic.TrafficServer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** LNet messages for seeds, each a header and its payload. */
record Lnet(Nid source, Nid destination) {
    private static final int ACK = 0;
    private static final int PUT = 1;
    private static final int GET = 2;
    private static final int REPLY = 3;
    private static final long PING_BITS = Long.MIN_VALUE;

    /** The same message with its NIDs in the large form of socklnd version 4. */
    byte[] enlarged(byte[] message) {
        return Bytes.join(destination.toLargeBytes(), source.toLargeBytes(), Script.from(message, 2 * Long.BYTES));
    }

    /** Without its payload. */
    byte[] putHeader(int length) {
        return Arrays.copyOf(put(length), Header.BYTES);
    }

    byte[] put(int length) {
        return message(PUT, length).putInt(64, TrafficServer.PORTAL).array();
    }

    byte[] get(int length) {
        return message(GET, 0)
                .putInt(56, TrafficServer.PORTAL)
                .putInt(64, length)
                .array();
    }

    byte[] ping() {
        return message(GET, 0).putLong(48, PING_BITS).putInt(64, 256).array();
    }

    byte[] push(Nid... others) {
        List<PingInfo.Ni> nis = Stream.concat(Stream.of(source), Stream.of(others))
                .map(nid -> new PingInfo.Ni(nid, true))
                .toList();
        byte[] buffer = PingCodec.encode(new PingInfo(true, true, false, 1, nis));
        return message(PUT, buffer.length)
                .putLong(48, PING_BITS)
                .put(Header.BYTES, buffer)
                .array();
    }

    byte[] ack() {
        return message(ACK, 0).array();
    }

    byte[] reply(int length) {
        return message(REPLY, length).array();
    }

    private ByteBuffer message(int type, int payloadBytes) {
        return ByteBuffer.allocate(Header.BYTES + payloadBytes)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(destination.isLarge() ? 0 : destination.value())
                .putLong(source.isLarge() ? 0 : source.value())
                .putInt(Header.LUSTRE_PID)
                .putInt(Header.LUSTRE_PID)
                .putInt(type)
                .putInt(payloadBytes)
                .putLong(1)
                .putLong(2);
    }
}
