package io.lnet.capture;

import io.lnet.api.Nid;
import io.lnet.api.NidView;
import io.lnet.api.message.Header;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** Dresses each message as socklnd would send it from its source to its destination, which is what Wireshark decodes. */
final class TcpWrapping {
    private static final int SOCKLND_MESSAGE = 0xC1;
    private static final int SOCKLND_BYTES = 24;
    private static final int FRAME_BYTES = SOCKLND_BYTES + Header.BYTES;
    private static final int IP_AND_TCP_BYTES = 40;
    private static final int SEGMENT_BYTES = 60_000;
    private static final int MAX_IP_BYTES = 0xFFFF;
    private static final short DIALLING_PORT = 1023;
    private static final short ACCEPTING_PORT = 988;
    private static final short VERSION_4_WITHOUT_OPTIONS = 0x4500;
    private static final short LIFETIME_AND_TCP = 0x4006;
    private static final short PUSH_AND_ACK_WITHOUT_OPTIONS = 0x5018;
    private static final int MAX_STREAMS = 1 << 18;

    private final Map<Direction, Integer> sequences = new HashMap<>();

    /** Off the heap, so that the header's code, which the loops share, meets only one kind of memory. */
    private final MemorySegment frame = Arena.ofAuto().allocate(FRAME_BYTES);

    private record Direction(int from, int to) {}

    byte[] blocksOf(Recorder.Recorded message, long timeNs) {
        Header header = message.header();
        String comment = header.source() + " > " + header.destination() + ", from " + message.sender() + " to "
                + message.nextHop() + ", " + (message.leftNs() - message.arrivedNs()) / 1000 + " us in the router";
        header.source(shortened(header.source())).destination(shortened(header.destination()));
        header.writeTo(frame, SOCKLND_BYTES);
        byte[] kept = ByteBuffer.allocate(FRAME_BYTES + message.payload().capacity())
                .put(frame.asByteBuffer())
                .put(message.payload())
                .put(0, (byte) SOCKLND_MESSAGE)
                .array();
        Direction stream = new Direction(
                (int) header.source().value(), (int) header.destination().value());
        int missing = header.payloadLength() - message.payload().capacity();
        ByteArrayOutputStream blocks = new ByteArrayOutputStream();
        for (int at = 0; at < kept.length; at += SEGMENT_BYTES) {
            int end = Math.min(kept.length, at + SEGMENT_BYTES);
            int whole = end - at + (end == kept.length ? missing : 0);
            byte[] packet = ByteBuffer.allocate(IP_AND_TCP_BYTES + end - at)
                    .put(headers(stream, whole))
                    .put(kept, at, end - at)
                    .array();
            blocks.writeBytes(Pcapng.packet(timeNs, packet, IP_AND_TCP_BYTES + whole, comment));
        }
        return blocks.toByteArray();
    }

    /** Wireshark reads no large NID, so one is given by a digest of its address. The packet's comment has all of it. */
    private static Nid shortened(NidView nid) {
        return nid.isLarge() ? Nid.of(nid.net(), (int) nid.digest()) : nid.toNid();
    }

    /** The sequence moves on by what was cut off too, or Wireshark would take the next messages for it. */
    private ByteBuffer headers(Direction stream, int wholeBytes) {
        if (sequences.size() >= MAX_STREAMS) {
            sequences.clear();
        }
        int sequence = sequences.merge(stream, wholeBytes, Integer::sum) - wholeBytes;
        int ipBytes = IP_AND_TCP_BYTES + wholeBytes;
        boolean dialled = stream.from < stream.to;
        return ByteBuffer.allocate(IP_AND_TCP_BYTES)
                .putShort(VERSION_4_WITHOUT_OPTIONS)
                .putShort((short) (ipBytes > MAX_IP_BYTES ? 0 : ipBytes))
                .putInt(0)
                .putShort(LIFETIME_AND_TCP)
                .putShort((short) 0)
                .putInt(stream.from)
                .putInt(stream.to)
                .putShort(dialled ? DIALLING_PORT : ACCEPTING_PORT)
                .putShort(dialled ? ACCEPTING_PORT : DIALLING_PORT)
                .putInt(sequence)
                .putInt(sequences.getOrDefault(new Direction(stream.to, stream.from), 0))
                .putShort(PUSH_AND_ACK_WITHOUT_OPTIONS)
                .putShort((short) MAX_IP_BYTES)
                .putInt(0)
                .flip();
    }
}
