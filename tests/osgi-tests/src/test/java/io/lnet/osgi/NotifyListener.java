package io.lnet.osgi;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;

/** Plays systemd's end of {@code NOTIFY_SOCKET}, under an abstract name. */
final class NotifyListener implements AutoCloseable {
    private static final short AF_UNIX = 1;
    private static final int SOCK_DGRAM = 2;
    private static final int SOL_SOCKET = 1;
    private static final int SO_RCVTIMEO = 20;

    private final Arena arena = Arena.ofConfined();
    private final String name = "lnet-test-" + ProcessHandle.current().pid();
    private final int socket = call("socket", (int) AF_UNIX, SOCK_DGRAM, 0);

    NotifyListener() {
        MemorySegment address = arena.allocate(4L + name.length(), Short.BYTES);
        address.set(JAVA_SHORT, 0, AF_UNIX);
        address.setString(3, name);
        call("bind", socket, address, 3 + name.length());
        call(
                "setsockopt",
                socket,
                SOL_SOCKET,
                SO_RCVTIMEO,
                arena.allocateFrom(JAVA_LONG, Command.PATIENCE_SECONDS, 0),
                16);
    }

    String name() {
        return "@" + name;
    }

    String next() {
        MemorySegment buffer = arena.allocate(256);
        int length = call("recv", socket, buffer, buffer.byteSize(), 0);
        return new String(buffer.asSlice(0, length).toArray(JAVA_BYTE), StandardCharsets.UTF_8);
    }

    @Override
    public void close() {
        call("close", socket);
        arena.close();
    }

    private static int call(String function, Object... arguments) {
        MemoryLayout[] layouts = Stream.of(arguments)
                .map(argument -> switch (argument) {
                    case Integer _ -> JAVA_INT;
                    case Long _ -> JAVA_LONG;
                    default -> ADDRESS;
                })
                .toArray(MemoryLayout[]::new);
        Linker linker = Linker.nativeLinker();
        int result;
        try {
            result = (int) linker.downcallHandle(
                            linker.defaultLookup().findOrThrow(function), FunctionDescriptor.of(JAVA_INT, layouts))
                    .invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
        assertThat(result).as(function).isNotNegative();
        return result;
    }
}
