package io.lnet.testkit.invariants;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.memory.Memory;
import io.lnet.api.message.Header;
import io.lnet.api.message.MessageType;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.Completion;
import io.lnet.internal.endpoint.Endpoint;
import io.lnet.internal.endpoint.PortalHandler;
import io.lnet.internal.endpoint.Target;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sends checked PUTs and GETs, serves them, and accounts for each one. Only the simulation's thread may call. */
public final class Ledger {
    private static final int PORTAL = 7;

    /** What a message does. */
    public enum Kind {
        PUT,
        PUT_WITHOUT_ACK,
        GET
    }

    /** One life of a node, as a sender and as a server. */
    public final class Party implements PortalHandler {
        private final List<Nid> nids;
        private final Endpoint endpoint;
        private final Map<Buffer, Entry> serving = new LinkedHashMap<>();
        private boolean dead;

        private Party(List<Nid> nids, Endpoint endpoint) {
            this.nids = nids;
            this.endpoint = endpoint;
        }

        public void send(Kind kind, Nid to, int length) {
            Entry entry = new Entry(entries.size(), kind, this, to, length);
            entries.add(entry);
            journal.record(entry.id, () -> "send " + entry);
            Target target = new Target(to, PORTAL, entry.id, 0);
            Buffer buffer = kind == Kind.GET ? payloads.blank(length) : payloads.filled(entry.key(), length);
            Completion completion = (errno, moved) -> finished(entry, buffer, errno, moved);
            if (kind == Kind.GET) {
                endpoint.get(target, buffer, completion);
            } else {
                endpoint.put(target, entry.key(), buffer, kind == Kind.PUT, completion);
            }
        }

        /** It crashed, so nothing that it had begun will end. */
        public void writeOff() {
            dead = true;
            serving.clear();
        }

        @Override
        public @Nullable Buffer match(Header request) {
            long id = request.matchBits();
            Entry entry = id >= 0 && id < entries.size() ? entries.get((int) id) : null;
            if (entry == null || !entry.isDescribedBy(request)) {
                journal.violated(Invariant.INTACT, "nobody sent the " + request);
                return null;
            }
            if (!nids.contains(entry.to)
                    || !entry.from.nids.contains(request.source().toNid())) {
                journal.violated(Invariant.RIGHT_PEER, entry + " reached " + nids + " as a " + request);
            }
            Buffer buffer =
                    entry.kind == Kind.GET ? payloads.filled(entry.key(), entry.length) : payloads.blank(entry.length);
            serving.put(buffer, entry);
            entry.arrivals++;
            return buffer;
        }

        @Override
        public void completed(Header request, Buffer buffer, int errno, int length) {
            Entry entry = serving.remove(buffer);
            if (entry == null) {
                journal.violated(Invariant.FINISHES_ONCE, "the server was told twice of the " + request);
                return;
            }
            journal.record(entry.id + errno, () -> "served " + entry + ": " + Errno.describe(errno));
            if (errno == 0) {
                entry.deliveries++;
                checkPayload(entry, buffer, length);
            }
            payloads.retire(buffer);
        }
    }

    private final class Entry {
        private final int id;
        private final Kind kind;
        private final Party from;
        private final Nid to;
        private final int length;
        private int arrivals;
        private int deliveries;
        private boolean finished;
        private int errno;

        Entry(int id, Kind kind, Party from, Nid to, int length) {
            this.id = id;
            this.kind = kind;
            this.from = from;
            this.to = to;
            this.length = length;
        }

        long key() {
            return (seed << Integer.SIZE) + id;
        }

        boolean isDescribedBy(Header request) {
            return kind == Kind.GET
                    ? request.type() == MessageType.GET && request.sinkLength() == length
                    : request.type() == MessageType.PUT
                            && request.payloadLength() == length
                            && request.headerData() == key();
        }

        @Override
        public String toString() {
            return "#" + id + " " + kind + " of " + length + " bytes from " + from.nids.getFirst() + " to " + to;
        }
    }

    private final long seed;
    private final Journal journal;
    private final Payloads payloads;
    private final List<Entry> entries = new ArrayList<>();
    private final List<Party> parties = new ArrayList<>();

    /** The buffers come from that memory, and last as long as it does. */
    public Ledger(long seed, Journal journal, Memory memory) {
        this.seed = seed;
        this.journal = journal;
        payloads = new Payloads(memory);
    }

    /** Starts to serve on a node that has these NIDs. */
    public Party join(List<Nid> nids, Endpoint endpoint) {
        Party party = new Party(nids, endpoint);
        endpoint.serve(PORTAL, party);
        parties.add(party);
        return party;
    }

    /** How many messages have been sent, which is also the number of the next. */
    public int sent() {
        return entries.size();
    }

    /** Describes something that has begun and not ended, on either side. */
    public Optional<String> unfinished() {
        for (Entry entry : entries) {
            if (!entry.finished && !entry.from.dead) {
                return Optional.of(entry + " has not completed");
            }
        }
        return parties.stream()
                .flatMap(party -> party.serving.values().stream())
                .findFirst()
                .map(entry -> "the server of " + entry + " has not got its buffer back");
    }

    /** Describes a message, of those from that number on, that has not both arrived exactly once and succeeded. */
    public Optional<String> imperfectSince(int first) {
        return imperfect(first, entries.size());
    }

    /** Like {@link #imperfectSince}, up to but not including the second number. */
    public Optional<String> imperfect(int first, int end) {
        for (Entry entry : entries.subList(first, end)) {
            if (!entry.finished || entry.errno != 0 || entry.arrivals != 1 || entry.deliveries != 1) {
                return Optional.of(entry + " arrived " + entry.arrivals + " times, was served " + entry.deliveries
                        + " times, and " + (entry.finished ? "ended with: " + Errno.describe(entry.errno) : "is open"));
            }
        }
        return Optional.empty();
    }

    /** The payload of all the PUTs that were not delivered. */
    public long undeliveredBytes() {
        return entries.stream()
                .filter(entry -> entry.kind != Kind.GET && entry.deliveries == 0)
                .mapToLong(entry -> entry.length)
                .sum();
    }

    /** Describes a message that was delivered more than once. */
    public Optional<String> doubled() {
        return entries.stream()
                .filter(entry -> entry.deliveries > 1)
                .findFirst()
                .map(entry -> entry + " was delivered " + entry.deliveries + " times");
    }

    public int failed() {
        return (int) entries.stream().filter(entry -> entry.errno != 0).count();
    }

    public void checkForStrayWrites() {
        if (payloads.sawStrayWrite()) {
            journal.violated(Invariant.INTACT, "a buffer was written after its completion, or past its end");
        }
    }

    private void finished(Entry entry, Buffer buffer, int errno, int length) {
        journal.record(entry.id + errno, () -> "completed " + entry + ": " + Errno.describe(errno));
        if (entry.finished) {
            journal.violated(Invariant.FINISHES_ONCE, entry + " completed twice");
            return;
        }
        entry.finished = true;
        entry.errno = errno;
        if (errno == 0) {
            checkPayload(entry, buffer, length);
            if (entry.kind == Kind.PUT && entry.deliveries == 0) {
                journal.violated(Invariant.RIGHT_PEER, entry + " was acknowledged, but its target never had it");
            }
        }
        payloads.retire(buffer);
    }

    private void checkPayload(Entry entry, Buffer buffer, int length) {
        long wrong = Payloads.mismatch(entry.key(), buffer);
        if (length != entry.length) {
            journal.violated(Invariant.INTACT, entry + " moved " + length + " bytes");
        } else if (wrong >= 0) {
            journal.violated(Invariant.INTACT, entry + " is corrupt from byte " + wrong);
        }
    }
}
