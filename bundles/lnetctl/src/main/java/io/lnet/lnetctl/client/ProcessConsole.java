package io.lnet.lnetctl.client;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The console of the lnetctl process. It may have more rights than the router, so it opens only a file that the user
 * named, for a command that has a use for it.
 */
public final class ProcessConsole implements Console, AutoCloseable {
    private final List<String> arguments;
    private final boolean onTerminal;
    private volatile @Nullable Screen screen;

    /** It is not buffered, and closes with the process. */
    private @Nullable WritableByteChannel appended;

    public ProcessConsole(List<String> arguments, boolean onTerminal) {
        this.arguments = arguments;
        this.onTerminal = onTerminal;
    }

    @Override
    public void print(String out, String err) throws IOException {
        Screen taken = screen;
        if (taken == null) {
            System.out.writeBytes(out.getBytes(StandardCharsets.UTF_8));
        } else {
            taken.draw(out.getBytes(StandardCharsets.UTF_8));
        }
        System.err.writeBytes(err.getBytes(StandardCharsets.UTF_8));
        System.err.flush();
        if (System.out.checkError()) {
            throw new IOException("cannot write to standard output");
        }
    }

    @Override
    public byte[] read(String file) throws IOException {
        if (!file.equals(STANDARD_INPUT) && !follows("import", file) && !follows("config", file)) {
            throw unnamed(file);
        }
        return LocalFiles.read(file, System.in);
    }

    @Override
    public void write(String file, String text) throws IOException {
        if (!follows("export", file) && !follows("save", file) && !follows("doctor", file)) {
            throw unnamed(file);
        }
        LocalFiles.write(file, text);
    }

    @Override
    public void append(String file, byte[] bytes) throws IOException {
        if (!file.equals(STANDARD_INPUT)) {
            if (!follows("capture", file)) {
                throw unnamed(file);
            }
            appended = LocalFiles.append(file, appended, bytes);
        } else if (onTerminal) {
            throw new IOException("a capture is not text; name a file, or pipe it to 'tshark -r -'");
        } else {
            System.out.writeBytes(bytes);
            print("", "");
        }
    }

    @Override
    public boolean pause(Duration time) throws IOException {
        Screen taken = screen;
        if (taken != null) {
            return taken.pause(time);
        }
        try {
            Thread.sleep(time);
            return true;
        } catch (InterruptedException e) {
            throw new InterruptedIOException("interrupted");
        }
    }

    @Override
    public @Nullable Size screen() throws IOException {
        if (!onTerminal) {
            return null;
        }
        Screen taken = screen;
        if (taken == null) {
            taken = new Screen();
            screen = taken;
        }
        return taken.size();
    }

    /** Gives the terminal back. */
    @Override
    public void close() {
        Screen taken = screen;
        if (taken != null) {
            taken.restore();
            screen = null;
        }
    }

    /** Whether the file is an argument after that command or a prefix of it. */
    private boolean follows(String command, String file) {
        int place = arguments.size() - 1;
        while (place > 0
                && !arguments.get(place).equals(file)
                && !arguments.get(place).endsWith("=" + file)) {
            place--;
        }
        for (String word : arguments.subList(0, Math.max(0, place))) {
            if (!word.isEmpty() && command.startsWith(word)) {
                return true;
            }
        }
        return false;
    }

    private static IOException unnamed(String file) {
        return new IOException("the router asked for " + file + ", which the command does not name for that use");
    }
}
