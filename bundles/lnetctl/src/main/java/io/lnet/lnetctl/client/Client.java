package io.lnet.lnetctl.client;

import io.lnet.lnetctl.client.Protocol.Call;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.ProtocolException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs one command on the router of an instance directory. */
public final class Client extends Thread {
    /** Longer than any command is silent. */
    private static final Duration COMMAND_PATIENCE = Duration.ofMinutes(4);

    private final String directory;
    private final List<String> arguments;
    private final Console console;

    /** Counts the starts and ends of the router's calls, so it is odd while the router waits for this process. */
    private final AtomicInteger steps = new AtomicInteger();

    private final CountDownLatch answered = new CountDownLatch(1);

    private volatile boolean greeted;
    private volatile Reply reply = Reply.failure("the router does not answer. Is its process suspended?");

    private Client(String directory, List<String> arguments, Console console) {
        this.console = console;
        this.directory = directory;
        this.arguments = arguments;
    }

    /**
     * The router's reply, or one that says why there is none.
     *
     * @param patience how long to wait for the router's first sign of life
     */
    public static Reply call(String directory, List<String> arguments, Console console, Duration patience)
            throws InterruptedException {
        // A Unix socket has no timeouts, so a thread of its own does the blocking.
        Client client = new Client(directory, arguments, console);
        client.setDaemon(true);
        client.start();
        if (!client.awaitAnswer(patience) && client.greeted) {
            client.awaitWhileLively();
        }
        Reply reply = client.reply;
        if (client.answered.getCount() > 0) {
            client.interrupt();
        }
        return reply;
    }

    private void awaitWhileLively() throws InterruptedException {
        int before;
        do {
            before = steps.get();
        } while (!awaitAnswer(COMMAND_PATIENCE) && (before % 2 == 1 || steps.get() != before));
    }

    @Override
    public void run() {
        try (SocketChannel channel = connect(Protocol.socketIn(directory))) {
            reply = exchange(channel);
            // Closing starts the JDK's IP stack, which is slow, so the caller goes on first.
            answered.countDown();
        } catch (IOException e) {
            if (answered.getCount() > 0) {
                reply = Reply.failure(String.valueOf(e.getMessage()));
            }
        } finally {
            answered.countDown();
        }
    }

    private boolean awaitAnswer(Duration limit) throws InterruptedException {
        return answered.await(limit.toMillis(), TimeUnit.MILLISECONDS);
    }

    private SocketChannel connect(Path socket) throws IOException {
        try {
            return SocketChannel.open(UnixDomainSocketAddress.of(socket));
        } catch (ClosedByInterruptException e) {
            throw e;
        } catch (IOException e) {
            if (e instanceof ConnectException || Files.notExists(socket)) {
                throw new IOException(
                        "no router is running in " + directory
                                + ". Start lnet-router, or set LNET_DATA to the directory of the one you mean.",
                        e);
            }
            throw new IOException(
                    "cannot open " + socket + ": " + e.getMessage()
                            + ". Only the user who runs the router, and root, may open it.",
                    e);
        }
    }

    private Reply exchange(SocketChannel channel) {
        DataInputStream in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel)));
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
        try {
            Protocol.readGreeting(in);
            greeted = true;
            try {
                Protocol.writeRequest(out, arguments);
            } catch (IOException e) {
                // A router that refuses a request says why and hangs up without reading it.
                Protocol.readCall(in);
                return Protocol.readReply(in);
            }
            for (Call call = Protocol.readCall(in); call != Call.REPLY; call = Protocol.readCall(in)) {
                steps.incrementAndGet();
                serve(call, Protocol.readText(in), Protocol.readText(in), out);
                out.flush();
                steps.incrementAndGet();
            }
            return Protocol.readReply(in);
        } catch (ProtocolException e) {
            return Reply.failure(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            return Reply.failure("the router hung up before it had answered");
        }
    }

    private void serve(Call call, String first, String second, DataOutputStream out) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream result = new DataOutputStream(bytes);
        try {
            switch (call) {
                case PRINT -> console.print(first, second);
                case WRITE -> console.write(first, second);
                case APPEND -> console.append(first, Base64.getDecoder().decode(second));
                case PAUSE -> result.writeBoolean(console.pause(Duration.ofMillis(Long.parseLong(first))));
                case READ -> {
                    byte[] content = console.read(first);
                    result.writeInt(content.length);
                    result.write(content);
                }
                case SCREEN -> {
                    Console.Size size = console.screen();
                    result.writeInt(size == null ? -1 : size.rows());
                    result.writeInt(size == null ? -1 : size.columns());
                }
                case REPLY -> throw new IllegalArgumentException("a reply is not answered");
            }
        } catch (IOException e) {
            Protocol.writeText(out, String.valueOf(e.getMessage()));
            return;
        }
        Protocol.writeText(out, "");
        bytes.writeTo(out);
    }
}
