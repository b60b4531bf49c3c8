package io.lnet.lnd.o2ib;

import com.ibm.disni.verbs.IbvPd;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.CmId;
import io.lnet.verbs.Device;
import io.lnet.verbs.DeviceHandles;
import io.lnet.verbs.Teardown;
import io.lnet.verbs.VerbsProvider;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An open device with its listener, shared by the NIs at one address. It keeps their fatal flag. Only the control loop
 * may call, except where a method says otherwise.
 */
final class Adapter {
    private static final Logger LOG = LoggerFactory.getLogger(Adapter.class);
    private static final long PORT_CHECK_INTERVAL_NS = TimeUnit.SECONDS.toNanos(5);

    final Counters counters = new Counters();
    final LimitedLog log;
    final Device device;
    final IbvPd domain;
    final DeviceHandles handles;
    final PortLoss portLoss;

    /** Completes once the device is closed, or belongs to a handover. */
    final CompletableFuture<Void> givenUp = new CompletableFuture<>();

    private final EventLoop control;
    private final InetSocketAddress address;
    private final Acceptor acceptor;
    private final Timer portCheck;
    private final List<O2ibNi> listening = new ArrayList<>();
    private final List<O2ibNi> users = new ArrayList<>();
    long portCheckAtNs;
    boolean fatal;

    @Nullable
    String lostBecause;

    /** The deepest queue that the device is known not to refuse. */
    private volatile int depthLimit;

    /** It hears nothing until it is attached. */
    Adapter(LndHost host, InetSocketAddress address, DeviceHandles handles) {
        this.address = address;
        this.handles = handles;
        device = handles.device();
        domain = handles.domain();
        control = host.platform().control();
        log = new LimitedLog(LOG, control, device.attributes().name());
        depthLimit = Math.max(1, (device.attributes().maxQueueDepth() - 2) / 2);
        portCheck = control.newTimer(this::checkPort);
        portLoss = new PortLoss(device, control);
        acceptor = new Acceptor(host, this, handles.listener());
    }

    void attach() {
        handles.listener().getCmChannel().handler(acceptor);
        device.listener(this::onEvent);
        portCheck.scheduleAt(portCheckAtNs);
    }

    /** Events wait from now on. A lane that still runs may yet {@link #lose} it, which reaches the router all the same. */
    void detach() {
        handles.listener().getCmChannel().handler(null);
        device.listener(null);
        portLoss.stop();
        portCheck.cancel();
    }

    static Adapter open(LndHost host, VerbsProvider provider, InetSocketAddress address)
            throws NiUnavailableException, IOException {
        Device device = provider.open(host.platform(), (Inet4Address) address.getAddress());
        IbvPd domain = null;
        try {
            domain = device.allocPd();
            CmId listener = Acceptor.listen(host, device, address);
            Adapter adapter = new Adapter(host, address, new DeviceHandles(provider, device, domain, listener));
            adapter.attach();
            return adapter;
        } catch (IOException e) {
            if (domain != null) {
                Teardown.attempt("free a protection domain", domain::deallocPd);
            }
            device.close();
            throw e;
        }
    }

    VerbsProvider provider() {
        return handles.provider();
    }

    InetSocketAddress address() {
        return address;
    }

    /** Any loop may call. */
    boolean isIwarp() {
        return device.attributes().iwarp();
    }

    /** Any loop may call. */
    int depthLimit() {
        return depthLimit;
    }

    /** Any loop may call. */
    synchronized void lowerDepthLimit(int depth) {
        depthLimit = Math.min(depthLimit, depth);
    }

    boolean isListening() {
        return !listening.isEmpty();
    }

    void checkPresent() throws NiUnavailableException {
        if (lostBecause != null) {
            throw NiUnavailableException.hostNotReady(lostBecause);
        }
    }

    void add(O2ibNi ni) {
        adopt(ni);
        checkPortAt(control.nowNs());
    }

    void adopt(O2ibNi ni) {
        listening.add(ni);
        users.add(ni);
    }

    private void checkPortAt(long timeNs) {
        portCheckAtNs = timeNs;
        portCheck.scheduleAt(timeNs);
    }

    @Nullable
    O2ibNi listeningAs(long nid) {
        return listening.stream()
                .filter(ni -> ni.nid.value() == nid)
                .findFirst()
                .orElse(null);
    }

    void stopListening(O2ibNi ni) {
        if (listening.remove(ni) && listening.isEmpty()) {
            portCheck.cancel();
            portLoss.stop();
            acceptor.close();
        }
    }

    /** One NI's lanes have all closed. */
    void release(O2ibNi ni) {
        if (users.remove(ni) && users.isEmpty()) {
            handles.abandon(() -> givenUp.complete(null));
        }
    }

    void closeRemainingNis() {
        List.copyOf(users).forEach(O2ibNi::close);
    }

    /** Any loop may call. */
    void removed() {
        lose("the RDMA device " + device.attributes().name() + " was removed; the NI returns when the device does");
    }

    /** Has the router close every NI here, and start it again when it can. Any loop may call. */
    void lose(String causeAndRemedy) {
        control.execute(() -> {
            if (lostBecause == null) {
                lostBecause = causeAndRemedy;
                List.copyOf(listening).forEach(ni -> ni.local.lost(causeAndRemedy));
            }
        });
    }

    private void onEvent(AsyncEvent event) {
        counters.count(event);
        log.warn("asynchronous event {}", event);
        switch (event) {
            case DEVICE_FATAL, PORT_ERR -> setFatal(true);
            case PORT_ACTIVE -> setFatal(false);
            default -> {}
        }
        followAddress();
    }

    /** Has the NIs start again if their address is now on another device or port, as after a bond's failover. */
    void followAddress() {
        if (lostBecause == null && isListening() && device.hasLostAddress()) {
            lose(address.getAddress().getHostAddress() + " has moved from "
                    + device.attributes().name() + " to another device or port; the NI starts again there");
        }
    }

    private void checkPort() {
        acceptor.refreshLimit();
        followAddress();
        portLoss.start();
        boolean down = !device.isPortActive();
        if (down != fatal) {
            counters.add(Counter.FATAL_FLAG_CORRECTIONS, 1);
            log.warn("the port is {}, though no event said so", down ? "down" : "active");
        }
        setFatal(down);
    }

    private void setFatal(boolean value) {
        fatal = value;
        if (isListening()) {
            checkPortAt(control.nowNs() + PORT_CHECK_INTERVAL_NS);
            List.copyOf(listening).forEach(ni -> ni.setFatal(value));
        }
    }
}
