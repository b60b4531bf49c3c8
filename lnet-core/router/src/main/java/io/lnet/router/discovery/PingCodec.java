package io.lnet.router.discovery;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.internal.admin.PingInfo;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * The ping buffer, which is both the reply to a ping and the payload of a push. It comes in its sender's byte order.
 * Large NIDs follow the others, in entries of their own that are not counted in the head.
 */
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
    private static final int LARGE_ADDRESSES = 0x20;
    private static final int PRIMARY_LARGE = 0x40;

    /** Where the loopback entry holds the length up to the end of the large entries. */
    private static final int LENGTH_AT = HEAD_BYTES + 12;

    /** A large entry's status, and the part of its NID that comes before the address. */
    private static final int LARGE_HEAD_BYTES = 8;

    private PingCodec() {}

    /** The size of a buffer with that many entries, the loopback's included. */
    public static int bytesFor(int entries) {
        return HEAD_BYTES + entries * ENTRY_BYTES;
    }

    public static byte[] encode(PingInfo info) {
        List<PingInfo.Ni> small =
                info.nis().stream().filter(ni -> !ni.nid().isLarge()).toList();
        List<PingInfo.Ni> large =
                info.nis().stream().filter(ni -> ni.nid().isLarge()).toList();
        int entries = small.size() + 1;
        int bytes = bytesFor(entries)
                + large.stream()
                        .mapToInt(ni -> largeEntryBytes(ni.nid().addressBytes()))
                        .sum();
        int features = NI_STATUS
                | (info.routing() ? 0 : ROUTING_DISABLED)
                | (info.multiRail() ? MULTI_RAIL : 0)
                | (info.discovery() ? DISCOVERY : 0)
                | (large.isEmpty() ? 0 : LARGE_ADDRESSES)
                | (!large.isEmpty() && info.nis().getFirst().nid().isLarge() ? PRIMARY_LARGE : 0);
        ByteBuffer out = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
        out.putInt(MAGIC).putInt(features).putInt(Header.LUSTRE_PID).putInt(entries);
        // The loopback entry's status carries the sequence number.
        out.putLong(Nid.LOOPBACK.value()).putInt(info.sequence()).putInt(large.isEmpty() ? 0 : bytes);
        for (PingInfo.Ni ni : small) {
            out.putLong(ni.nid().value()).putInt(statusOf(ni)).putInt(0);
        }
        for (PingInfo.Ni ni : large) {
            int nidBytes = largeEntryBytes(ni.nid().addressBytes()) - Integer.BYTES;
            out.putInt(statusOf(ni)).put(ni.nid().toLargeBytes(), 0, nidBytes);
        }
        return out.array();
    }

    /** A head with no entries, not even the loopback's. A node that is pushed one pings the sender instead of reading it. */
    static byte[] checkRequest() {
        return ByteBuffer.allocate(HEAD_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(MAGIC)
                .putInt(NI_STATUS | MULTI_RAIL)
                .putInt(Header.LUSTRE_PID)
                .array();
    }

    private static int statusOf(PingInfo.Ni ni) {
        return ni.up() ? STATUS_UP : STATUS_DOWN;
    }

    private static int largeEntryBytes(int addressBytes) {
        return LARGE_HEAD_BYTES + Math.ceilDiv(addressBytes, Integer.BYTES) * Integer.BYTES;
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
        if ((features & LARGE_ADDRESSES) != 0) {
            nis.addAll(decodeLarge(in, bytesFor(entries)));
        }
        if (nis.size() >= maxEntries) {
            throw new ProtocolViolation(
                    "a ping buffer with " + (nis.size() + 1) + " NIs; max_interfaces is " + maxEntries);
        }
        if ((features & PRIMARY_LARGE) != 0) {
            nis.stream().filter(ni -> ni.nid().isLarge()).findFirst().ifPresent(primary -> {
                nis.remove(primary);
                nis.addFirst(primary);
            });
        }
        return new PingInfo(
                (features & MULTI_RAIL) != 0,
                (features & DISCOVERY) != 0,
                (features & ROUTING_DISABLED) == 0,
                in.getInt(HEAD_BYTES + Long.BYTES),
                nis);
    }

    /** Entries with an address of more than 16 bytes are skipped. */
    private static List<PingInfo.Ni> decodeLarge(ByteBuffer in, int start) throws ProtocolViolation {
        int end = in.getInt(LENGTH_AT);
        if (end < start || end > in.limit()) {
            throw new ProtocolViolation("a ping buffer of " + in.limit() + " bytes whose large NIDs end at "
                    + Integer.toUnsignedString(end) + (end < start ? "" : "; max_interfaces may be too low"));
        }
        List<PingInfo.Ni> nis = new ArrayList<>();
        int at = start;
        while (at < end) {
            int nidAt = at + Integer.BYTES;
            int addressBytes = Integer.BYTES + (nidAt < end ? Byte.toUnsignedInt(in.get(nidAt)) : 0);
            if (largeEntryBytes(addressBytes) > end - at) {
                throw new ProtocolViolation("a ping buffer whose last large NID is cut off");
            }
            if (Integer.BYTES + addressBytes <= Nid.LARGE_BYTES) {
                byte[] nid = new byte[Nid.LARGE_BYTES];
                in.get(nidAt, nid, 0, Integer.BYTES + addressBytes);
                nis.add(new PingInfo.Ni(Nid.fromLargeBytes(nid), in.getInt(at) != STATUS_DOWN));
            }
            at += largeEntryBytes(addressBytes);
        }
        return nis;
    }
}
