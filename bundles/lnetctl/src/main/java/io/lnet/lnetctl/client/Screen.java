package io.lnet.lnetctl.client;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** This process's terminal, taken over. As a shutdown hook it puts the terminal back, however the process ends. */
public final class Screen extends Thread {
    /** Switches to the alternate screen and hides the cursor. */
    public static final String ENTER = "\033[?1049h\033[?25l";

    public static final String LEAVE = "\033[?25h\033[?1049l";

    private final String settings;
    private boolean restored;

    Screen() throws IOException {
        settings = stty("-g");
        Runtime.getRuntime().addShutdownHook(this);
        // A read returns after a tenth of a second. Suspending is off, since it would leave the shell on this screen.
        stty("-icanon", "-echo", "min", "0", "time", "1", "susp", "undef");
        System.out.print(ENTER);
    }

    Console.Size size() throws IOException {
        String[] size = stty("size").split(" ", -1);
        return new Console.Size(Integer.parseInt(size[0]), Integer.parseInt(size[1]));
    }

    /** Waits for the time to pass or for a key, and returns false if that key quits. */
    boolean pause(Duration time) throws IOException {
        long endNs = System.nanoTime() + time.toNanos();
        int key = -1;
        while (key < 0 && System.nanoTime() - endNs < 0) {
            key = System.in.read();
        }
        return key != 'q' && key != 'Q';
    }

    synchronized void draw(byte[] frame) {
        if (!restored) {
            System.out.writeBytes(frame);
        }
    }

    synchronized void restore() {
        if (restored) {
            return;
        }
        restored = true;
        System.out.print(LEAVE);
        System.out.flush();
        try {
            stty(settings);
        } catch (IOException e) {
            System.err.println("lnetctl: " + e.getMessage());
        }
    }

    @Override
    public void run() {
        restore();
    }

    private static String stty(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.addFirst("stty");
        Process stty = new ProcessBuilder(command)
                .redirectInput(ProcessBuilder.Redirect.INHERIT)
                .redirectErrorStream(true)
                .start();
        String answer = new String(stty.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        try {
            if (stty.waitFor() != 0) {
                throw new IOException("cannot set the terminal: " + answer);
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException("interrupted while setting the terminal");
        }
        return answer;
    }
}
