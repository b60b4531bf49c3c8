package io.lnet.testkit.support;

import java.io.ByteArrayOutputStream;
import java.util.Random;
import java.util.stream.Stream;

/** Makes the byte arrays that tests send. */
public final class Bytes {
    private Bytes() {}

    /** Random bytes that the length seeds, so that the other end can make the same again. */
    public static byte[] pattern(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    public static byte[] join(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Stream.of(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }
}
