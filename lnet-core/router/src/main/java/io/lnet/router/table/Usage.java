package io.lnet.router.table;

import io.lnet.api.policy.Candidates;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What one loop has chosen to send through one interface. Only that loop writes it; others may glance. */
public final class Usage {
    int messages;
    long bytes;
    long lastUse;
    private long notesTerm;
    private long @Nullable [] notes;

    public void add(int messageCount, long byteCount) {
        messages += messageCount;
        bytes += byteCount;
    }

    public void markUsed(long choice) {
        lastUse = choice;
    }

    /** The notes of the policy that serves in this term. Those of an earlier term are wiped. */
    public long[] notes(long term) {
        if (notes == null) {
            notes = new long[Candidates.NOTES];
        }
        if (notesTerm != term) {
            notesTerm = term;
            Arrays.fill(notes, 0);
        }
        return notes;
    }

    long[] copyOfNotes(long term) {
        long[] current = notes;
        return current != null && notesTerm == term ? current.clone() : new long[Candidates.NOTES];
    }
}
