package io.lnet.lnetctl.client;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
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
import java.util.List;

/** Runs one command on the router of an instance directory. */
public final class Client extends Thread {
    /** Longer than any command takes. */
    private static final Duration COMMAND_PATIENCE = Duration.ofMinutes(4);

    private final String directory;
    private final List<String> arguments;
    private volatile boolean greeted;
    private volatile Reply reply = Reply.failure("the router does not answer. Is its process suspended?");

    private Client(String directory, List<String> arguments) {
        this.directory = directory;
        this.arguments = arguments;
    }

    /**
     * The router's reply, or one that says why there is none.
     *
     * @param patience how long to wait for the router's first sign of life
     */
    public static Reply call(String directory, List<String> arguments, Duration patience) throws InterruptedException {
        // A Unix socket has no timeouts, so a thread of its own does the blocking.
        Client client = new Client(directory, arguments);
        client.setDaemon(true);
        client.start();
        if (!client.join(patience) && client.greeted) {
            client.join(COMMAND_PATIENCE);
        }
        Reply reply = client.reply;
        client.interrupt();
        return reply;
    }

    @Override
    public void run() {
        try (SocketChannel channel = connect(Protocol.socketIn(directory))) {
            reply = exchange(channel);
        } catch (IOException e) {
            reply = Reply.failure(String.valueOf(e.getMessage()));
        }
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
        try {
            Protocol.readGreeting(in);
            greeted = true;
            try {
                Protocol.writeRequest(
                        new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel))), arguments);
            } catch (IOException e) {
                // A router that refuses a request says why and hangs up without reading it.
                return Protocol.readReply(in);
            }
            return Protocol.readReply(in);
        } catch (ProtocolException e) {
            return Reply.failure(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            return Reply.failure("the router hung up before it had answered");
        }
    }
}
