package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.config.Origin;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.Management;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.admin.PeerNiStatus;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.observe.EventHistory;
import io.lnet.lnetctl.client.Console;
import io.lnet.lnetctl.client.Reply;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Json;
import io.lnet.lnetctl.yaml.Layout;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What one command works on, and where its output goes. */
final class Invocation {
    /** How long the router may take over a question that needs no network. */
    static final Duration PATIENCE = Duration.ofSeconds(10);

    /** The origin of settings that a command's arguments give. */
    static final Origin TYPED = new Origin("lnetctl", 0);

    /** A change waits for NIs to start and stop. */
    private static final Duration CHANGE_PATIENCE = Duration.ofMinutes(3);

    private final Services services;
    private final Console console;
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private boolean json;
    private @Nullable String recorded;

    /** A use of the console. */
    interface ConsoleCall<T> {
        T on(Console console) throws IOException;
    }

    Invocation(Services services, Console console, boolean json) {
        this.services = services;
        this.console = console;
        this.json = json;
    }

    <T> T service(Class<T> type) {
        T service = services.find(type);
        if (service == null) {
            throw new CommandFailure(Errno.ENODEV, "no running bundle offers the service " + type.getSimpleName());
        }
        return service;
    }

    <T> Optional<T> findService(Class<T> type) {
        return Optional.ofNullable(services.find(type));
    }

    HostNames hostNames() {
        return findService(HostNames.class).orElse(HostNames.OF_THIS_HOST);
    }

    Administration router() {
        return service(Administration.class);
    }

    <T> T ask(Function<Administration, CompletableFuture<T>> question) {
        return await(question.apply(router()), PATIENCE);
    }

    <T> T manage(Function<Management, CompletableFuture<T>> request) {
        return await(request.apply(service(Management.class)), PATIENCE);
    }

    /** Those of the local NIs that have an address. */
    List<Nid> localNids() {
        return ask(Administration::nis).stream()
                .map(NiStatus::nid)
                .filter(Objects::nonNull)
                .toList();
    }

    List<PeerNiStatus> peerNis() {
        return ask(Administration::peers).stream()
                .flatMap(peer -> peer.nis().stream())
                .toList();
    }

    /** The configuration in force. */
    RouterConfig config() {
        return manage(Management::config);
    }

    /** Makes a change, all or nothing. It runs on the router's control loop, and may throw a {@link CommandFailure}. */
    RouterConfig update(UnaryOperator<RouterConfig> change) {
        return change(management -> management.update(change));
    }

    /** Like {@link #manage}, for a request that waits for NIs or for other changes. */
    <T> T change(Function<Management, CompletableFuture<T>> request) {
        return await(request.apply(service(Management.class)), CHANGE_PATIENCE);
    }

    Console console() {
        return console;
    }

    <T> T onConsole(ConsoleCall<T> call) {
        try {
            return call.on(console);
        } catch (IOException e) {
            throw new CommandFailure(Errno.EIO, Objects.requireNonNullElse(e.getMessage(), "the client has left"));
        }
    }

    /** Puts the command into the history, with the user's name. */
    void record(String command) {
        recorded = command;
        findService(EventHistory.class).ifPresent(history -> history.noteCommand(console.user(), command));
    }

    void recordFailure(String cause) {
        if (recorded != null) {
            record(recorded + " failed: " + cause);
        }
    }

    void requireAdministrator(String what) {
        if (!console.isAdministrator()) {
            throw new CommandFailure(Errno.EPERM, what + " needs the role admin");
        }
    }

    /** Checks a {@code --source}, if one was given. */
    void requireLocal(@Nullable Nid source) {
        if (source != null && !localNids().contains(source)) {
            throw new CommandFailure(Errno.ENOENT, "there is no local NI " + source);
        }
    }

    boolean isJson() {
        return json;
    }

    void useJson(boolean wanted) {
        json = wanted;
    }

    PrintWriter out() {
        return new PrintWriter(out);
    }

    PrintWriter err() {
        return new PrintWriter(err);
    }

    void print(Layout layout, Block document) {
        out.write(json ? Json.write(document) : layout.write(document));
    }

    /** Scripts that were written for Lustre take any output for a sign that the list has items. */
    void printUnlessEmpty(Layout layout, Block list) {
        if (json || !layout.write(list).endsWith(": []\n")) {
            print(layout, list);
        }
    }

    void warn(String warning) {
        err.write("warning: " + warning + "\n");
    }

    /** Shows what was printed so far, and waits. False if the user has asked the command to end. */
    boolean flushAndPause(Duration time) {
        Reply soFar = reply(0);
        return onConsole(user -> {
            user.print(soFar.out(), soFar.err());
            return user.pause(time);
        });
    }

    /** Takes the output that has not been shown yet. */
    Reply reply(int status) {
        Reply reply = new Reply(status, out.toString(), err.toString());
        out.getBuffer().setLength(0);
        err.getBuffer().setLength(0);
        return reply;
    }

    /** The router's answer, or a {@link CommandFailure}. */
    static <T> T await(CompletableFuture<T> answer, Duration patience) {
        try {
            return answer.get(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw Objects.requireNonNullElse(CommandFailure.of(cause), new CommandFailure(Errno.EIO, cause.toString()));
        } catch (TimeoutException e) {
            throw new CommandFailure(Errno.ETIMEDOUT, "the router's event loops do not answer");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommandFailure(Errno.EINTR, "the command was interrupted");
        }
    }
}
