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
 * replies. Before that it may make calls on the client's {@link Console}, each of which is answered by a failure's text,
 * or an empty text and the result. A number is a big-endian int, and a text is its length followed by UTF-8.
 */
public final class Protocol {
    /** The most that a request's arguments may take, with their lengths. */
    public static final int MAX_REQUEST_BYTES = 64 << 10;

    /** What the JDK can put into a socket address. */
    public static final int MAX_PATH_BYTES = 106;

    /** "LNC" and the protocol's version. */
    private static final int GREETING = 0x4C4E4302;

    /** What the router sends next. */
    public enum Call {
        REPLY,
        PRINT,
        READ,
        WRITE,
        PAUSE,
        SCREEN,

        /** Its bytes travel as Base64. */
        APPEND
    }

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
        writeCall(out, Call.REPLY);
        out.writeInt(reply.status());
        writeText(out, reply.out());
        writeText(out, reply.err());
        out.flush();
    }

    /** Reads what follows {@link Call#REPLY}. */
    public static Reply readReply(DataInputStream in) throws IOException {
        return new Reply(in.readInt(), readText(in), readText(in));
    }

    public static void writeCall(DataOutputStream out, Call call) throws IOException {
        writeText(out, call.name());
    }

    public static Call readCall(DataInputStream in) throws IOException {
        String name = readText(in);
        // Call.valueOf would load reflection, which slows the client's start.
        for (Call call : Call.values()) {
            if (call.name().equals(name)) {
                return call;
            }
        }
        throw new ProtocolException("the router made the unknown call " + name);
    }

    public static String readText(DataInputStream in) throws IOException {
        return readText(in, in.readInt());
    }

    public static byte[] readFile(DataInputStream in) throws IOException {
        int length = in.readInt();
        if (length > Console.maxFileBytes()) {
            throw new ProtocolException("the client sent more than " + Console.maxFileBytes() + " bytes");
        }
        return readBytes(in, length);
    }

    private static int readLength(DataInputStream in, int max) throws IOException {
        int length = in.readInt();
        if (length < 0 || length > max) {
            throw new ProtocolException("the arguments exceed the limit of " + MAX_REQUEST_BYTES + " bytes");
        }
        return length;
    }

    public static void writeText(DataOutputStream out, String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static String readText(DataInputStream in, int length) throws IOException {
        return new String(readBytes(in, length), StandardCharsets.UTF_8);
    }

    private static byte[] readBytes(DataInputStream in, int length) throws IOException {
        byte[] bytes = in.readNBytes(Math.max(0, length));
        if (bytes.length != length) {
            throw new EOFException();
        }
        return bytes;
    }
}
