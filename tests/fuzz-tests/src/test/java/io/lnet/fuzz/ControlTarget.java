package io.lnet.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.lnetctl.client.Protocol;
import io.lnet.lnetctl.client.Reply;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.util.Arrays;
import java.util.List;

/** The control socket's framing, in both directions. What is read keeps to its limit and survives being sent again. */
final class ControlTarget implements Target {
    private interface Reader<T> {
        T read(DataInputStream in) throws IOException;
    }

    private interface Writer {
        void write(DataOutputStream out) throws IOException;
    }

    @Override
    public boolean accepts(byte[] input) {
        List<String> request = read(input, Protocol::readRequest);
        if (request != null) {
            assertThat(request.stream()
                            .mapToInt(word -> Integer.BYTES + word.length())
                            .sum())
                    .isLessThanOrEqualTo(Math.min(input.length, Protocol.MAX_REQUEST_BYTES));
            assertThat(read(bytesOf(out -> Protocol.writeRequest(out, request)), Protocol::readRequest))
                    .isEqualTo(request);
        }
        Reply reply = read(input, ControlTarget::readReply);
        if (reply != null) {
            assertThat(read(bytesOf(out -> Protocol.writeReply(out, reply)), ControlTarget::readReply))
                    .isEqualTo(reply);
        }
        byte[] file = read(input, Protocol::readFile);
        if (file != null) {
            assertThat(file).isEqualTo(Arrays.copyOfRange(input, Integer.BYTES, Integer.BYTES + file.length));
        }
        return request != null || reply != null || file != null;
    }

    private static Reply readReply(DataInputStream in) throws IOException {
        return Protocol.readCall(in) == Protocol.Call.REPLY ? Protocol.readReply(in) : null;
    }

    /** Null for a refusal. */
    private static <T> T read(byte[] bytes, Reader<T> reader) {
        try {
            return reader.read(new DataInputStream(new ByteArrayInputStream(bytes)));
        } catch (EOFException | ProtocolException refusal) {
            return null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static byte[] bytesOf(Writer writer) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            writer.write(new DataOutputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    @Override
    public List<byte[]> seeds() {
        return List.of(
                bytesOf(out -> Protocol.writeRequest(out, List.of("net", "show", "", "-v"))),
                bytesOf(out -> Protocol.writeReply(out, Reply.failure("no such net"))),
                bytesOf(out -> Protocol.writeText(out, "routing: {enable: 1}")));
    }
}
