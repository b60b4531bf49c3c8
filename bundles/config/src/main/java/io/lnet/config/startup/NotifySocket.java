package io.lnet.config.startup;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.charset.StandardCharsets;

/** Sends systemd's notifications. They are datagrams to a Unix socket, for which the JDK has no API. */
final class NotifySocket {
    private static final short AF_UNIX = 1;
    private static final int SOCK_DGRAM_CLOEXEC = 2 | 0x80000;
    private static final int MSG_DONTWAIT = 0x40;
    private static final MethodHandle SOCKET =
            function("socket", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT));
    private static final MethodHandle SEND_TO = function(
            "sendto", FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT, ADDRESS, JAVA_INT));
    private static final MethodHandle CLOSE = function("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT));

    private NotifySocket() {}

    /** Returns whether the socket took the message. A name that begins with @ is abstract. */
    static boolean send(String name, String message) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment address = address(arena, name);
            MemorySegment text = arena.allocateFrom(JAVA_BYTE, message.getBytes(StandardCharsets.UTF_8));
            int socket = (int) SOCKET.invokeExact((int) AF_UNIX, SOCK_DGRAM_CLOEXEC, 0);
            if (socket < 0) {
                return false;
            }
            long sent = (long)
                    SEND_TO.invokeExact(socket, text, text.byteSize(), MSG_DONTWAIT, address, (int) address.byteSize());
            return (int) CLOSE.invokeExact(socket) == 0 && sent >= 0;
        } catch (Throwable e) {
            throw new IllegalStateException("cannot call the C library", e);
        }
    }

    private static MemorySegment address(Arena arena, String name) {
        byte[] path = name.replaceFirst("^@", "\0").getBytes(StandardCharsets.UTF_8);
        MemorySegment address = arena.allocate(Short.BYTES + (long) path.length, Short.BYTES);
        address.set(JAVA_SHORT, 0, AF_UNIX);
        address.asSlice(Short.BYTES).copyFrom(MemorySegment.ofArray(path));
        return address;
    }

    private static MethodHandle function(String name, FunctionDescriptor descriptor) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), descriptor);
    }
}
