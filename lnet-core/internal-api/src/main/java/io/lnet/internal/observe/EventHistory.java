package io.lnet.internal.observe;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What has happened to the router, and what was done to it, since the history's bundle started. Any thread may call. */
public interface EventHistory {
    /** The oldest first. */
    CompletableFuture<List<Event>> events();

    /** Notes something that a user has done. */
    void noteCommand(String user, String text);

    /** What an event is about. Each kind keeps its own latest events, so that a flood of one hides no other. */
    enum Kind {
        COMMAND,
        CONFIG,
        ROUTING,
        NI,
        ROUTE,
        PEER,
        LND,
        POLICY,
        DROP,
        ERROR
    }

    /** Its user is null unless it is a command. */
    record Event(Instant time, Kind kind, @Nullable String user, String text) {}
}
