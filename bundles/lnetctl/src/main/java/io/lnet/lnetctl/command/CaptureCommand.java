package io.lnet.lnetctl.command;

import io.lnet.api.NidPattern;
import io.lnet.api.message.MessageType;
import io.lnet.internal.observe.Captures;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "capture",
        description = "Record forwarded messages as pcapng for Wireshark, those of RDMA too.",
        footer = {"", "Example:", "  lnetctl capture --nid 10.0.0.7@o2ib - | tshark -r -"})
final class CaptureCommand implements Runnable {
    private static final Duration PAUSE = Duration.ofMillis(100);
    private static final int BYTES_AT_A_TIME = 1 << 20;

    @Option(names = "--nid", paramLabel = "PATTERN", description = "Only those from, to or through these NIDs or nets.")
    @Nullable
    NidPattern nids;

    @Option(names = "--portal", paramLabel = "N", split = ",", description = "Only PUTs and GETs to these portals.")
    Set<Integer> portals = new HashSet<>();

    @Option(names = "--type", paramLabel = "TYPE", split = ",", description = "Only put, get, ack or reply.")
    List<String> types = new ArrayList<>();

    @Option(names = "--job", paramLabel = "ID", description = "Only the requests of this job.")
    @Nullable
    String job;

    @Option(
            names = "--data",
            description = "Keep whole payloads, with users' file names and data, and not only headers.")
    boolean withData;

    @Option(names = "--seconds", paramLabel = "N", description = "End after so long (default: ${DEFAULT-VALUE}).")
    int seconds = 60;

    @Option(
            names = "--mib",
            paramLabel = "N",
            description = "End before the output passes this size (default: ${DEFAULT-VALUE}).")
    int mib = 1024;

    @Option(
            names = {"-c", "--count"},
            paramLabel = "N",
            description = "End after so many messages.")
    int count = Integer.MAX_VALUE;

    @Parameters(paramLabel = "FILE", description = "A file to replace, or - for standard output.")
    String file = "";

    private final Invocation invocation;
    private final ByteArrayOutputStream unsent = new ByteArrayOutputStream();
    private long bytes;
    private int messages;

    CaptureCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        Arguments.require(!invocation.isJson(), "a capture is pcapng, so it goes without --json");
        Arguments.within("--seconds", seconds, 1, Integer.MAX_VALUE);
        Arguments.within("--mib", mib, 1, Integer.MAX_VALUE);
        Arguments.within("--count", count, 1, Integer.MAX_VALUE);
        Set<MessageType> wanted = types.stream()
                .map(type -> Arguments.oneOf(type, List.of(MessageType.values())))
                .collect(Collectors.toSet());
        try (Captures.Capture capture =
                invocation.service(Captures.class).start(new Captures.Filter(nids, portals, wanted, job), withData)) {
            add(capture.header());
            record(capture);
            add(capture.trailer());
            send();
            invocation.err().println(messages + " messages captured, " + capture.lostMessages() + " lost");
        }
    }

    private void record(Captures.Capture capture) {
        long endNs = invocation.console().nowNs() + TimeUnit.SECONDS.toNanos(seconds);
        long room = ((long) mib << 20) - capture.trailer().length;
        boolean goesOn = true;
        while (goesOn) {
            send();
            goesOn = invocation.flushAndPause(PAUSE) && invocation.console().nowNs() - endNs < 0;
            long lostBefore = capture.lostMessages();
            for (byte[] blocks :
                    Invocation.await(capture.take(), Invocation.PATIENCE).get()) {
                if (bytes + blocks.length > room) {
                    return;
                }
                add(blocks);
                if (++messages == count) {
                    return;
                }
            }
            // Ctrl-C would keep the total from being shown.
            if (lostBefore == 0 && capture.lostMessages() > 0) {
                invocation.warn("messages come faster than they are written, so some are missing from the capture");
            }
        }
    }

    private void add(byte[] blocks) {
        bytes += blocks.length;
        unsent.writeBytes(blocks);
        if (unsent.size() >= BYTES_AT_A_TIME) {
            send();
        }
    }

    private void send() {
        invocation.onConsole(console -> {
            console.append(file, unsent.toByteArray());
            return true;
        });
        unsent.reset();
    }
}
