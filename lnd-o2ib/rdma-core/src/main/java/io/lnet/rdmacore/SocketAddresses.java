package io.lnet.rdmacore;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteOrder;

/** Converts between Java's addresses and {@code struct sockaddr_in}. */
final class SocketAddresses {
    private static final int ADDRESS_BYTES = 4;

    private SocketAddresses() {}

    static long write(Arena arena, InetSocketAddress address) {
        MemorySegment struct = arena.allocate(Abi.SOCKADDR_BYTES, Long.BYTES);
        struct.set(JAVA_SHORT, Abi.SOCKADDR_FAMILY, (short) Abi.AF_INET);
        struct.set(JAVA_SHORT.withOrder(ByteOrder.BIG_ENDIAN), Abi.SOCKADDR_PORT, (short) address.getPort());
        byte[] bytes = address.getAddress().getAddress();
        MemorySegment.copy(bytes, 0, struct, JAVA_BYTE, Abi.SOCKADDR_ADDRESS, ADDRESS_BYTES);
        return struct.address();
    }

    static InetSocketAddress read(long struct) throws UnknownHostException {
        int port = Native.byteAt(struct + Abi.SOCKADDR_PORT) << 8 | Native.byteAt(struct + Abi.SOCKADDR_PORT + 1);
        return new InetSocketAddress(
                InetAddress.getByAddress(Native.bytesAt(struct + Abi.SOCKADDR_ADDRESS, ADDRESS_BYTES)), port);
    }
}
