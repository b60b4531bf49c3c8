package io.lnet.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lnet.testkit.support.Bytes;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** An input as steps. Marks separate them, which unlike lengths stay right when the fuzzer inserts or erases bytes. */
final class Script {
    private static final String MARK = "~#~#";
    private static final int MAX_STEPS = 24;

    private final ByteArrayOutputStream written = new ByteArrayOutputStream();

    /** A step's first byte is its action, and the rest its data. */
    @SuppressWarnings("ArrayRecordComponent")
    record Step<A>(A action, byte[] data) {}

    static <A> List<Step<A>> read(byte[] input, A[] actions) {
        return Stream.of(new String(input, ISO_8859_1).split(MARK, MAX_STEPS))
                .filter(step -> !step.isEmpty())
                .map(step -> new Step<>(
                        actions[step.charAt(0) % actions.length],
                        step.substring(1).getBytes(ISO_8859_1)))
                .toList();
    }

    @SuppressWarnings("EnumOrdinal")
    Script then(Enum<?> action, byte[]... data) {
        written.write(action.ordinal());
        written.writeBytes(Bytes.join(data));
        written.writeBytes(MARK.getBytes(ISO_8859_1));
        return this;
    }

    byte[] bytes() {
        return written.toByteArray();
    }

    /** The unsigned byte there, or 0 past the end. */
    static int byteAt(byte[] data, int index) {
        return index < data.length ? Byte.toUnsignedInt(data[index]) : 0;
    }

    static byte[] from(byte[] data, int index) {
        return Arrays.copyOfRange(data, Math.min(index, data.length), data.length);
    }
}
