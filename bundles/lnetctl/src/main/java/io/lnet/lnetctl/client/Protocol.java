package io.lnet.lnetctl.client;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * One command on the control socket. The router greets, the client sends a greeting and its arguments, and the router
 * replies. A number is a big-endian int, and a text is its length followed by UTF-8.
 */
public final class Protocol {
    /** The most that a request's arguments may take, with their lengths. */
    public static final int MAX_REQUEST_BYTES = 64 << 10;

    /** What the JDK can put into a socket address. */
    public static final int MAX_PATH_BYTES = 106;

    /** "LNC" and the protocol's version. */
    private static final int GREETING = 0x4C4E4301;

    private Protocol() {}

    /** The socket of an instance directory, or an exception that says why there can be none. */
    public static Path socketIn(String directory) throws IOException {
        Path socket = Path.of(directory, "lnetctl.sock").toAbsolutePath();
        if (socket.toString().getBytes(StandardCharsets.UTF_8).length > MAX_PATH_BYTES) {
            throw new IOException("the path " + socket + " is longer than the " + MAX_PATH_BYTES
                    + " bytes that a Unix socket allows. Set LNET_DATA to a shorter one.");
        }
        return socket;
    }

    public static void writeGreeting(DataOutputStream out) throws IOException {
        out.writeInt(GREETING);
        out.flush();
    }

    public static void readGreeting(DataInputStream in) throws IOException {
        if (in.readInt() != GREETING) {
            throw new ProtocolException("the router and lnetctl do not speak the same protocol");
        }
    }

    public static void writeRequest(DataOutputStream out, List<String> arguments) throws IOException {
        out.writeInt(GREETING);
        out.writeInt(arguments.size());
        for (String argument : arguments) {
            writeText(out, argument);
        }
        out.flush();
    }

    public static List<String> readRequest(DataInputStream in) throws IOException {
        readGreeting(in);
        int count = readLength(in, MAX_REQUEST_BYTES / Integer.BYTES);
        int room = MAX_REQUEST_BYTES - count * Integer.BYTES;
        List<String> arguments = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int length = readLength(in, room);
            room -= length;
            arguments.add(readText(in, length));
        }
        return arguments;
    }

    public static void writeReply(DataOutputStream out, Reply reply) throws IOException {
        out.writeInt(reply.status());
        writeText(out, reply.out());
        writeText(out, reply.err());
        out.flush();
    }

    public static Reply readReply(DataInputStream in) throws IOException {
        int status = in.readInt();
        String out = readText(in, in.readInt());
        return new Reply(status, out, readText(in, in.readInt()));
    }

    private static int readLength(DataInputStream in, int max) throws IOException {
        int length = in.readInt();
        if (length < 0 || length > max) {
            throw new ProtocolException("the arguments exceed the limit of " + MAX_REQUEST_BYTES + " bytes");
        }
        return length;
    }

    private static void writeText(DataOutputStream out, String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static String readText(DataInputStream in, int length) throws IOException {
        byte[] bytes = in.readNBytes(Math.max(0, length));
        if (bytes.length != length) {
            throw new EOFException();
        }
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
