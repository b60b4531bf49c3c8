package io.lnet.simulation;

import io.lnet.testkit.invariants.Invariant;
import io.lnet.testkit.invariants.Journal;
import io.lnet.testkit.invariants.Violation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** What the nodes of the current run log. The router survives a bug by logging an error, so an unexpected one is a violation. */
final class Log {
    /** The iWARP provider's word for an exception that it caught. */
    private static final String CAUGHT = "a local failure";

    private static @Nullable Log current;

    private final Journal journal;
    private final List<String> expected = new ArrayList<>();

    static {
        System.setProperty("slf4j.internal.verbosity", "WARN");
        System.setProperty("slf4j.provider", LogProvider.class.getName());
    }

    private Log(Journal journal) {
        this.journal = journal;
    }

    static Log into(Journal journal) {
        current = new Log(journal);
        return current;
    }

    static @Nullable Log current() {
        return current;
    }

    /** From now on, an error with this text is no violation. */
    void expect(String text) {
        expected.add(text);
    }

    boolean wants(Level level) {
        return level == Level.ERROR || level == Level.WARN || (level == Level.INFO && journal.isPrinted());
    }

    void add(Level level, String line, @Nullable Throwable cause) {
        journal.print(() -> level + " " + line);
        if (level == Level.ERROR ? expected.stream().noneMatch(line::contains) : line.contains(CAUGHT)) {
            journal.violated(new Violation(Invariant.NO_ERROR, line + (cause == null ? "" : ": " + cause), cause));
        }
    }
}
