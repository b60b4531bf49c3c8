package io.lnet.iwarp;

import io.lnet.api.io.IoVector;
import java.lang.foreign.MemorySegment;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Lays FPDUs out for one gathering write. Headers, trailers and small payloads run together in the outbox; larger payloads
 * stay where they are.
 */
final class Gather {
    /** Up to this size, copying costs less than another range. */
    static final int INLINE_BYTES = 512;

    private static final int OUTBOX_BYTES_PER_FPDU = Fpdu.UNTAGGED_HEADER_BYTES + 2 * INLINE_BYTES + 2 * Fpdu.CRC_BYTES;
    private static final int RANGES_PER_FPDU = 5;

    private final Workspace workspace;
    private final @Nullable CRC32C crc;
    private int runStart;
    private int position;
    private int skip;

    Gather(Workspace workspace, boolean withCrc) {
        this.workspace = workspace;
        crc = withCrc ? new CRC32C() : null;
    }

    /** Starts a write that leaves out the first bytes, which an earlier one has sent. */
    void begin(int alreadySent) {
        workspace.vector.clear();
        runStart = 0;
        position = 0;
        skip = alreadySent;
    }

    boolean hasRoom() {
        return workspace.vector.room() >= RANGES_PER_FPDU && position + OUTBOX_BYTES_PER_FPDU <= Workspace.OUTBOX_BYTES;
    }

    /** Adds the FPDU that carries this part of the work's bytes. */
    void add(Work work, int offset, int payloadBytes) {
        MemorySegment outbox = workspace.outbox;
        boolean last = offset + payloadBytes == work.length;
        if (work.opcode == Fpdu.WRITE) {
            Fpdu.putTagged(outbox, position, payloadBytes, last, work.remoteKey, work.remoteAddress + offset);
        } else {
            Fpdu.putUntagged(outbox, position, payloadBytes, last, work.opcode, work.msn, offset);
        }
        if (crc != null) {
            crc.reset();
        }
        keep(work.headerBytes());
        int fromHead = Math.clamp(work.headLength - (long) offset, 0, payloadBytes);
        addPayload(work.head, work.headOffset + offset, fromHead);
        addPayload(work.body, work.bodyOffset + offset + fromHead - work.headLength, payloadBytes - fromHead);
        outbox.set(Fpdu.INT, position, 0);
        keep(Fpdu.padBytes(payloadBytes));
        outbox.set(Fpdu.CRC, position, crc == null ? 0 : (int) crc.getValue());
        position += Fpdu.CRC_BYTES;
    }

    IoVector finish() {
        endRun();
        return workspace.vector;
    }

    private void addPayload(MemorySegment memory, long offset, int length) {
        if (length > INLINE_BYTES) {
            endRun();
            addRange(memory, offset, length);
            if (crc != null) {
                workspace.update(crc, memory, offset, length);
            }
        } else if (length > 0) {
            MemorySegment.copy(memory, offset, workspace.outbox, position, length);
            keep(length);
        }
    }

    private void keep(int length) {
        if (crc != null) {
            workspace.update(crc, workspace.outbox, position, length);
        }
        position += length;
    }

    private void endRun() {
        addRange(workspace.outbox, runStart, position - runStart);
        runStart = position;
    }

    private void addRange(MemorySegment memory, long offset, int length) {
        int skipped = Math.min(skip, length);
        skip -= skipped;
        workspace.vector.add(memory, offset + skipped, length - skipped);
    }
}
