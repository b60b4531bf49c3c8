package io.lnet.api.policy;

import io.lnet.api.Nid;
import io.lnet.api.message.HealthStatus;
import java.util.ArrayList;
import java.util.List;

/** Made-up candidates that drive a selector as the router does, for a policy's trial and for its unit tests. */
public final class SampleCandidates implements Candidates {
    private final Choice choice;
    private final List<Signals> signals;
    private final long[][] notes;
    private long nowNs;
    private long choices;
    private int messageBytes;

    /** A message on its way through the candidate with that index. */
    public record Send(int index, int bytes, long startNs, long bytesAhead) {}

    public SampleCandidates(Choice choice, List<Signals> candidates) {
        this.choice = choice;
        this.signals = new ArrayList<>(candidates);
        this.notes = new long[candidates.size()][NOTES];
        this.choices = candidates.stream().mapToLong(Signals::lastUse).max().orElse(0);
    }

    /** Local NIs. */
    public static SampleCandidates of(Signals... candidates) {
        return new SampleCandidates(Choice.LOCAL_NI, List.of(candidates));
    }

    /**
     * Lets the selector choose, and queues the message there.
     *
     * @throws IndexOutOfBoundsException if it chose no candidate
     */
    public Send send(Selector selector, int bytes) {
        messageBytes = bytes;
        int index = selector.select(this);
        if (index < 0 || index >= size()) {
            throw new IndexOutOfBoundsException("it chose index " + index + " of " + size() + " candidates");
        }
        Signals chosen = signals.get(index);
        signals.set(index, chosen.plusQueued(1, bytes).withLastUse(++choices));
        return new Send(index, bytes, nowNs, chosen.queuedBytes());
    }

    /** Ends the send now, and tells the selector. */
    public void complete(Selector selector, Send send, HealthStatus status) {
        signals.set(send.index(), signals.get(send.index()).plusQueued(-1, -send.bytes()));
        selector.completed(new Ended(this, send, status, choice, nid(send.index()), nowNs));
    }

    public void advance(long ns) {
        nowNs += ns;
    }

    @Override
    public Choice choice() {
        return choice;
    }

    @Override
    public long nowNs() {
        return nowNs;
    }

    @Override
    public int messageBytes() {
        return messageBytes;
    }

    @Override
    public int size() {
        return signals.size();
    }

    @Override
    public Nid nid(int index) {
        return signals.get(index).nid();
    }

    @Override
    public int health(int index) {
        return signals.get(index).health();
    }

    @Override
    public boolean isFatal(int index) {
        return signals.get(index).fatal();
    }

    @Override
    public long priority(int index) {
        return signals.get(index).priority();
    }

    @Override
    public boolean isPreferred(int index) {
        return signals.get(index).preferred();
    }

    @Override
    public int numaDistance(int index) {
        return signals.get(index).numaDistance();
    }

    @Override
    public int speedMbps(int index) {
        return signals.get(index).speedMbps();
    }

    @Override
    public int availableCredits(int index) {
        return signals.get(index).availableCredits();
    }

    @Override
    public int queuedCredits(int index) {
        return signals.get(index).queuedCredits();
    }

    @Override
    public long queuedBytes(int index) {
        return signals.get(index).queuedBytes();
    }

    @Override
    public long lastUse(int index) {
        return signals.get(index).lastUse();
    }

    @Override
    public long[] notes(int index) {
        return notes[index];
    }

    private record Ended(SampleCandidates all, Send send, HealthStatus status, Choice choice, Nid nid, long nowNs)
            implements Outcome {
        @Override
        public int bytes() {
            return send.bytes();
        }

        @Override
        public long elapsedNs() {
            return nowNs - send.startNs();
        }

        @Override
        public long bytesAhead() {
            return send.bytesAhead();
        }

        @Override
        public long[] notes() {
            return all.notes(send.index());
        }
    }
}
