package io.lnet.router.discovery;

import io.lnet.api.Nid;
import io.lnet.api.admin.PingInfo;
import io.lnet.api.message.Header;
import io.lnet.api.message.ProtocolViolation;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** The ping buffer, which is both the reply to a ping and the payload of a push. It comes in its sender's byte order. */
public final class PingCodec {
    private static final int MAGIC = 0x7069_6E67;
    private static final int HEAD_BYTES = 16;
    private static final int ENTRY_BYTES = 16;
    private static final int STATUS_UP = 0x15AA_C0DE;
    private static final int STATUS_DOWN = 0xDEAD_FACE;
    private static final int NI_STATUS = 0x02;
    private static final int ROUTING_DISABLED = 0x04;
    private static final int MULTI_RAIL = 0x08;
    private static final int DISCOVERY = 0x10;

    private PingCodec() {}

    /** The size of a buffer with that many entries, the loopback's included. */
    public static int bytesFor(int entries) {
        return HEAD_BYTES + entries * ENTRY_BYTES;
    }

    public static byte[] encode(PingInfo info) {
        int entries = info.nis().size() + 1;
        int features = NI_STATUS
                | (info.routing() ? 0 : ROUTING_DISABLED)
                | (info.multiRail() ? MULTI_RAIL : 0)
                | (info.discovery() ? DISCOVERY : 0);
        ByteBuffer out = ByteBuffer.allocate(bytesFor(entries)).order(ByteOrder.LITTLE_ENDIAN);
        out.putInt(MAGIC).putInt(features).putInt(Header.LUSTRE_PID).putInt(entries);
        // The loopback entry's status carries the sequence number.
        out.putLong(Nid.LOOPBACK.value()).putInt(info.sequence()).putInt(0);
        for (PingInfo.Ni ni : info.nis()) {
            out.putLong(ni.nid().value())
                    .putInt(ni.up() ? STATUS_UP : STATUS_DOWN)
                    .putInt(0);
        }
        return out.array();
    }

    /** Reads the buffer's remaining bytes. Unknown features and trailing bytes are ignored. */
    public static PingInfo decode(ByteBuffer bytes, int maxEntries) throws ProtocolViolation {
        ByteBuffer in = bytes.slice().order(ByteOrder.LITTLE_ENDIAN);
        if (in.remaining() < HEAD_BYTES) {
            throw new ProtocolViolation("a ping buffer of only " + in.remaining() + " bytes");
        }
        int magic = in.getInt();
        if (magic == Integer.reverseBytes(MAGIC)) {
            in.order(ByteOrder.BIG_ENDIAN);
        } else if (magic != MAGIC) {
            throw new ProtocolViolation("a ping buffer with magic 0x" + Integer.toHexString(magic));
        }
        int features = in.getInt();
        int entries = in.position(in.position() + Integer.BYTES).getInt();
        if ((features & NI_STATUS) == 0) {
            throw new ProtocolViolation("a ping buffer without NI statuses");
        }
        if (entries < 1 || entries > maxEntries) {
            throw new ProtocolViolation("a ping buffer with " + Integer.toUnsignedString(entries)
                    + " NIs; max_interfaces is " + maxEntries);
        }
        if (in.remaining() < entries * ENTRY_BYTES) {
            throw new ProtocolViolation("a ping buffer that is too short for its " + entries + " NIs");
        }
        if (in.getLong(HEAD_BYTES) != Nid.LOOPBACK.value()) {
            throw new ProtocolViolation("a ping buffer that does not start with " + Nid.LOOPBACK);
        }
        List<PingInfo.Ni> nis = new ArrayList<>();
        for (int i = 1; i < entries; i++) {
            int at = bytesFor(i);
            nis.add(new PingInfo.Ni(new Nid(in.getLong(at)), in.getInt(at + Long.BYTES) != STATUS_DOWN));
        }
        return new PingInfo(
                (features & MULTI_RAIL) != 0,
                (features & DISCOVERY) != 0,
                (features & ROUTING_DISABLED) == 0,
                in.getInt(HEAD_BYTES + Long.BYTES),
                nis);
    }
}
