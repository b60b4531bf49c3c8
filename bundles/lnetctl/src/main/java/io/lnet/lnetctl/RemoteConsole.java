package io.lnet.lnetctl;

import io.lnet.lnetctl.client.Console;
import io.lnet.lnetctl.client.Protocol;
import io.lnet.lnetctl.client.Protocol.Call;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The console of the process at the other end of the control socket.
 *
 * @param deadlines each starts the time that the client has for one call
 */
record RemoteConsole(DataInputStream in, DataOutputStream out, Supplier<Future<?>> deadlines, String user)
        implements Console {
    private interface Result<T> {
        T read() throws IOException;
    }

    @Override
    public void print(String text, String errors) throws IOException {
        call(Call.PRINT, text, errors, () -> true);
    }

    @Override
    public byte[] read(String file) throws IOException {
        return call(Call.READ, file, "", () -> Protocol.readFile(in));
    }

    @Override
    public void write(String file, String text) throws IOException {
        call(Call.WRITE, file, text, () -> true);
    }

    @Override
    public void append(String file, byte[] bytes) throws IOException {
        call(Call.APPEND, file, Base64.getEncoder().encodeToString(bytes), () -> true);
    }

    @Override
    public boolean pause(Duration time) throws IOException {
        return call(Call.PAUSE, Long.toString(time.toMillis()), "", in::readBoolean);
    }

    @Override
    public @Nullable Size screen() throws IOException {
        Size size = call(Call.SCREEN, "", "", () -> new Size(in.readInt(), in.readInt()));
        return size.rows() < 0 ? null : size;
    }

    private <T> T call(Call call, String first, String second, Result<T> result) throws IOException {
        Future<?> deadline = deadlines.get();
        try {
            Protocol.writeCall(out, call);
            Protocol.writeText(out, first);
            Protocol.writeText(out, second);
            out.flush();
            String failure = Protocol.readText(in);
            if (!failure.isEmpty()) {
                throw new IOException(failure);
            }
            return result.read();
        } finally {
            deadline.cancel(false);
        }
    }
}
