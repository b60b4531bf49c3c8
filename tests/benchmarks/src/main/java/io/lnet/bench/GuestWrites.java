package io.lnet.bench;

import com.ibm.disni.verbs.IbvWC;
import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.api.Errno;
import io.lnet.api.memory.Slab;
import io.lnet.api.message.Header;
import io.lnet.rdmacore.RdmaCoreProvider;
import io.lnet.router.platform.NativePlatform;
import io.lnet.testkit.verbs.VerbsEnd;
import io.lnet.testkit.verbs.VerbsRig;
import io.lnet.verbs.CmId;
import io.lnet.verbs.CompletionQueue;
import io.lnet.verbs.QueuePair;
import java.io.IOException;
import java.net.Inet4Address;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** In the guest: 1 MiB RDMA WRITEs on one Soft-RoCE device, by the rdma-core provider and by ib_write_bw in turn. */
public final class GuestWrites {
    static final String PROVIDER = "provider MB/s ";
    static final String PERFTEST = "ib_write_bw MB/s ";

    private static final String ADDRESS = "10.9.0.1";
    private static final int IN_FLIGHT = 8;
    private static final int WRITES = 128;
    private static final String PERFTEST_COMMAND =
            "ib_write_bw -d rxe0 -R -F -N -Q 1 -s " + Header.MTU + " -t " + IN_FLIGHT + " -n " + WRITES;

    /** Size, count, peak and average, the last two in MiB/s. */
    private static final Pattern PERFTEST_ROW =
            Pattern.compile("(?m)^ *" + Header.MTU + "\\s+\\d+\\s+[\\d.]+\\s+([\\d.]+)\\s");

    private final VerbsEnd writer;
    private final QueuePair pair;
    private final Slab source;
    private final int key;
    private final long address;
    private final IbvWC[] polled = Stream.generate(IbvWC::new).limit(IN_FLIGHT).toArray(IbvWC[]::new);
    private final Slab sink;
    private final VerbsEnd target;
    private int posted;
    private int completed;

    private GuestWrites(VerbsRig rig) {
        writer = rig.end(0);
        target = rig.end(1);
        CmId dialled = writer.dial(target.sourceOf(target.listen(0)), new byte[0]);
        QueuePair accepted = target.accept(
                target.expect(EventType.RDMA_CM_EVENT_CONNECT_REQUEST).id(), new byte[0]);
        writer.expect(EventType.RDMA_CM_EVENT_ESTABLISHED);
        target.expect(EventType.RDMA_CM_EVENT_ESTABLISHED);
        pair = writer.queuePairOf(dialled);
        source = rig.payload(Header.MTU);
        sink = rig.slab(Header.MTU);
        key = target.openKey(accepted, sink, 0, Header.MTU);
        address = target.call(() -> accepted.keyAddress(key));
        // A key holds once a send that was posted after it has arrived.
        Slab note = rig.slab(1);
        writer.post(() -> pair.postRecv(0, note, 0, 1));
        target.post(() -> accepted.postSend(0, note, 0, 1, true));
        writer.completions.next();
    }

    public static void main(String[] arguments) {
        System.exit(Testbed.run("guest", testbed -> measure(testbed, Integer.parseInt(arguments[0]))));
    }

    private static void measure(Testbed testbed, int rounds) throws IOException {
        if (!Files.exists(Path.of("/share/command"))) {
            throw new Failure("this changes the kernel's devices, and runs only in the guest");
        }
        shell(testbed, """
                command -v ib_write_bw || { echo "found no ib_write_bw; install the package perftest"; exit 1; }
                modprobe -a dummy crc32_generic rdma_rxe rdma_ucm
                ip link add roce0 mtu 9000 up type dummy
                ip address add %s/24 dev roce0
                rdma link add rxe0 type rxe netdev roce0""".formatted(ADDRESS));
        NativePlatform platform = NativePlatform.start("guest", 2);
        GuestWrites writes = new GuestWrites(testbed.start(() ->
                VerbsRig.threaded(new RdmaCoreProvider(), platform, Inet4Address.ofLiteral(ADDRESS), platform::close)));
        writes.byProvider();
        List<List<Double>> rates = Rounds.interleave(rounds, List.of(writes::byProvider, () -> byPerftest(testbed)));
        rates.getFirst().forEach(rate -> System.out.println(PROVIDER + rate));
        rates.getLast().forEach(rate -> System.out.println(PERFTEST + rate));
    }

    private double byProvider() {
        CompletableFuture<Long> endNs = new CompletableFuture<>();
        sink.memory().fill((byte) 0);
        long startNs = System.nanoTime();
        writer.run(() -> {
            posted = 0;
            completed = 0;
            writer.cq.onReady(() -> poll(endNs));
            post(endNs);
        });
        long elapsedNs = Waits.result(endNs, "the WRITEs") - startNs;
        if (sink.memory().mismatch(source.memory()) >= 0) {
            throw new Failure("the sink differs from the source");
        }
        return 1e3 * WRITES * Header.MTU / elapsedNs;
    }

    private void poll(CompletableFuture<Long> endNs) {
        int count = writer.cq.poll(polled);
        for (int i = 0; i < count; i++) {
            if (polled[i].getStatus() != CompletionQueue.STATUS_SUCCESS) {
                endNs.completeExceptionally(new Failure("a WRITE ended with status " + polled[i].getStatus()));
            } else if (++completed == WRITES) {
                endNs.complete(System.nanoTime());
            }
        }
        post(endNs);
    }

    private void post(CompletableFuture<Long> endNs) {
        for (; posted < WRITES && posted - completed < IN_FLIGHT; posted++) {
            int result = pair.postWrite(posted, source, 0, Header.MTU, address, key, true);
            if (result != 0) {
                endNs.completeExceptionally(new Failure("a WRITE was refused: " + Errno.describe(-result)));
            }
        }
    }

    private static double byPerftest(Testbed testbed) throws IOException {
        String output = shell(testbed, """
                %1$s >/dev/null &
                until rdma resource show cm_id | grep -q 'LISTEN.*ib_write_bw'; do kill -0 $!; sleep 0.2; done
                %1$s %2$s
                wait""".formatted(PERFTEST_COMMAND, ADDRESS));
        Matcher row = PERFTEST_ROW.matcher(output);
        if (!row.find()) {
            throw new Failure("ib_write_bw gave no figure:\n" + output);
        }
        return Double.parseDouble(row.group(1)) * Header.MTU / 1e6;
    }

    private static String shell(Testbed testbed, String script) throws IOException {
        Path output = testbed.newDirectory("shell-").resolve("out");
        return testbed.start(() -> new Child("a script", new ProcessBuilder("bash", "-ec", script), output))
                .finish();
    }
}
