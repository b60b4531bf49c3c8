package io.lnet.lnetctl.command;

import io.lnet.lnetctl.client.Console;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** Files in memory, and time that passes only in pauses. */
final class ScriptedConsole implements Console {
    final Map<String, byte[]> files = new HashMap<>();
    final ByteArrayOutputStream appended = new ByteArrayOutputStream();
    final StringBuilder printed = new StringBuilder();
    Predicate<Duration> onPause = time -> true;
    Size size;
    boolean administrator = true;
    private long nowNs;

    @Override
    public void print(String out, String err) {
        printed.append(out).append(err);
    }

    @Override
    public byte[] read(String file) {
        return files.get(file);
    }

    @Override
    public void write(String file, String text) {
        files.put(file, text.getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public void append(String file, byte[] bytes) {
        appended.writeBytes(bytes);
    }

    @Override
    public String user() {
        return "alice";
    }

    @Override
    public boolean pause(Duration time) {
        nowNs += time.toNanos();
        return onPause.test(time);
    }

    @Override
    public Size screen() {
        return size;
    }

    @Override
    public boolean isAdministrator() {
        return administrator;
    }

    @Override
    public long nowNs() {
        return nowNs;
    }
}
