package io.lnet.lnetctl;

import io.lnet.api.LogLimiter;
import io.lnet.lnetctl.client.Console;
import io.lnet.lnetctl.client.Protocol;
import io.lnet.lnetctl.client.Reply;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import jdk.net.ExtendedSocketOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one command for each connection, on threads of its own: a slow client never holds up an event loop. */
final class ControlServer implements Closeable {
    static final int MAX_COMMANDS = 32;

    private static final Logger LOG = LoggerFactory.getLogger(ControlServer.class);
    private static final long ACCEPT_RETRY_NS = TimeUnit.SECONDS.toNanos(1);

    /** How long a client may take over a call, such as one that waits for its standard input. */
    private static final Duration CALL_LIMIT = Duration.ofMinutes(70);

    private static final ThreadFactory THREADS =
            Thread.ofPlatform().name("lnetctl-", 0).daemon().factory();

    private final PrivateSocket socket;
    private final BiFunction<List<String>, Console, Reply> commands;
    private final Duration transferLimit;
    private final Semaphore slots = new Semaphore(MAX_COMMANDS);
    private final ExecutorService workers = Executors.newCachedThreadPool(THREADS);
    private final ScheduledThreadPoolExecutor deadlines = new ScheduledThreadPoolExecutor(1, THREADS);

    /**
     * Serves the socket of an instance directory.
     *
     * @param transferLimit how long a client may take to send its request, and again to take the reply
     */
    ControlServer(String directory, BiFunction<List<String>, Console, Reply> commands, Duration transferLimit)
            throws IOException {
        this.socket = PrivateSocket.bind(Protocol.socketIn(directory));
        this.commands = commands;
        this.transferLimit = transferLimit;
        deadlines.setRemoveOnCancelPolicy(true);
        workers.execute(this::acceptAll);
    }

    /** Interrupts the commands in progress, which closes their connections. */
    @Override
    public void close() throws IOException {
        workers.shutdownNow();
        deadlines.shutdownNow();
        socket.close();
    }

    private void acceptAll() {
        LogLimiter limiter = new LogLimiter();
        while (!workers.isShutdown()) {
            try {
                admit(socket.accept());
            } catch (ClosedChannelException e) {
                return;
            } catch (IOException e) {
                if (limiter.allows(System.nanoTime())) {
                    LOG.warn("Cannot accept an lnetctl connection: {}{}", e.getMessage(), limiter.suppressedNote());
                }
                LockSupport.parkNanos(ACCEPT_RETRY_NS);
            }
        }
    }

    private void admit(SocketChannel channel) {
        if (!slots.tryAcquire()) {
            turnAway(channel);
            return;
        }
        try {
            workers.execute(() -> serve(channel));
        } catch (RejectedExecutionException stopping) {
            hangUp(channel);
        }
    }

    /** These few bytes fit into a new socket's buffer, so this never blocks. */
    private static void turnAway(SocketChannel channel) {
        try (channel) {
            DataOutputStream out = outputOf(channel);
            Protocol.writeGreeting(out);
            Protocol.writeReply(out, Reply.failure("the router is busy with " + MAX_COMMANDS + " other commands"));
        } catch (IOException e) {
            LOG.debug("An lnetctl client left early", e);
        }
    }

    private void serve(SocketChannel channel) {
        try {
            DataOutputStream out = outputOf(channel);
            Protocol.writeGreeting(out);
            Reply reply = answer(channel, out);
            Future<?> deadline = hangUpLater(channel, transferLimit);
            try {
                Protocol.writeReply(out, reply);
            } finally {
                deadline.cancel(false);
            }
        } catch (IOException | RejectedExecutionException e) {
            LOG.debug("An lnetctl connection ended early", e);
        } finally {
            slots.release();
            hangUp(channel);
        }
    }

    private Reply answer(SocketChannel channel, DataOutputStream out) throws IOException {
        DataInputStream in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel)));
        List<String> arguments;
        Future<?> deadline = hangUpLater(channel, transferLimit);
        try {
            arguments = Protocol.readRequest(in);
        } catch (ProtocolException e) {
            return Reply.failure(String.valueOf(e.getMessage()));
        } finally {
            deadline.cancel(false);
        }
        String user =
                channel.getOption(ExtendedSocketOptions.SO_PEERCRED).user().getName();
        return commands.apply(arguments, new RemoteConsole(in, out, () -> hangUpLater(channel, CALL_LIMIT), user));
    }

    private Future<?> hangUpLater(SocketChannel channel, Duration limit) {
        return deadlines.schedule(() -> hangUp(channel), limit.toNanos(), TimeUnit.NANOSECONDS);
    }

    private static DataOutputStream outputOf(SocketChannel channel) {
        return new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
    }

    private static void hangUp(SocketChannel channel) {
        try {
            channel.close();
        } catch (IOException e) {
            LOG.debug("Cannot close an lnetctl connection", e);
        }
    }
}
