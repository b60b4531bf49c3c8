package io.lnet.lnetctl.client;

import io.lnet.api.InputLimit;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The files and the terminal of whoever typed a command. Only the command's thread may call. */
public interface Console {
    /** The file name that stands for standard input. */
    String STANDARD_INPUT = "-";

    static int maxFileBytes() {
        return InputLimit.CONFIG_MIB.value() << 20;
    }

    /** The size of a terminal. */
    record Size(int rows, int columns) {}

    /** Shows output before the command has ended. */
    void print(String out, String err) throws IOException;

    byte[] read(String file) throws IOException;

    /** Replaces a file's content in one step. */
    void write(String file, String text) throws IOException;

    /** Adds bytes to standard output, or to a file that the first call makes anew for its owner alone. */
    default void append(String file, byte[] bytes) throws IOException {
        throw new IOException("this console takes no binary output; use bin/lnetctl");
    }

    /** The name of whoever typed the command. */
    default String user() {
        return System.getProperty("user.name");
    }

    /** Waits, and returns false if the user has asked the command to end. */
    boolean pause(Duration time) throws IOException;

    /** Takes the terminal over until the command ends, and gives its present size; null if there is no terminal. */
    @Nullable
    Size screen() throws IOException;

    /** Whether the user may do more than look. */
    default boolean isAdministrator() {
        return true;
    }

    default long nowNs() {
        return System.nanoTime();
    }
}
