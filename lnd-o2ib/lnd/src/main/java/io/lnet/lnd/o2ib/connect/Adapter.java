package io.lnet.lnd.o2ib.connect;

import com.ibm.disni.verbs.IbvPd;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.HandoverKey;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.api.lnd.support.LimitedLog;
import io.lnet.lnd.o2ib.state.AdapterState;
import io.lnet.lnd.o2ib.state.Counter;
import io.lnet.lnd.o2ib.state.EventCounters;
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
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An open device with its listener, shared by the NIs at one address. It keeps their fatal flag. Only the control loop
 * may call, except where a method says otherwise.
 */
public final class Adapter implements Acceptor.Owner, HandedOver {
    private static final HandoverKey<DeviceHandles> HANDLES = new HandoverKey<>("handles", DeviceHandles.class);
    private static final HandoverKey<String> ADDRESS = new HandoverKey<>("address", String.class);
    private static final HandoverKey<Integer> PORT = new HandoverKey<>("port", Integer.class);
    private static final Logger LOG = LoggerFactory.getLogger(Adapter.class);
    private static final long PORT_CHECK_INTERVAL_NS = TimeUnit.SECONDS.toNanos(5);

    private final EventCounters counters = new EventCounters();
    private final LimitedLog log;
    private final Device device;
    private final AdapterState state;
    private final DeviceHandles handles;

    /** Completes once the device is closed, or belongs to a handover. */
    public final CompletableFuture<Void> givenUp = new CompletableFuture<>();

    private final EventLoop control;
    private final InetSocketAddress address;
    private final Acceptor acceptor;
    private final Timer portCheck;
    private final List<ListeningNi> listening = new ArrayList<>();
    private final List<ListeningNi> users = new ArrayList<>();
    private long portCheckAtNs;
    private boolean fatal;

    private @Nullable String lostBecause;

    /** It hears nothing until it is attached. */
    public Adapter(LndHost host, HandoverFields saved) {
        this(
                host,
                new InetSocketAddress(Inet4Address.ofLiteral(saved.get(ADDRESS)), saved.get(PORT)),
                saved.get(HANDLES));
    }

    private Adapter(LndHost host, InetSocketAddress address, DeviceHandles handles) {
        this.address = address;
        this.handles = handles;
        device = handles.device();
        state = new AdapterState(device, handles.domain());
        control = host.platform().control();
        log = new LimitedLog(LOG, control, device.attributes().name());

        portCheck = control.newTimer(this::checkPort);

        acceptor = new Acceptor(host, this, handles.listener(), address.getAddress(), state.isIwarp(), counters, log);
    }

    public void attach() {
        handles.listener().getCmChannel().handler(acceptor);
        device.listener(this::onEvent);
        portCheck.scheduleAt(portCheckAtNs);
    }

    /** Events wait from now on. A lane that still runs may yet {@link #lose} it, which reaches the router all the same. */
    public void detach() {
        handles.listener().getCmChannel().handler(null);
        device.listener(null);
        state.portLoss().stop();
        portCheck.cancel();
    }

    public static Adapter open(LndHost host, VerbsProvider provider, InetSocketAddress address)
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

    public AdapterState state() {
        return state;
    }

    public void addCountersTo(Map<String, Long> sums) {
        counters.addTo(sums);
        sums.merge("handshakes_over_limit", handles.listener().handshakesOverLimit(), Long::sum);
    }

    public VerbsProvider provider() {
        return handles.provider();
    }

    public InetSocketAddress address() {
        return address;
    }

    public boolean isListening() {
        return !listening.isEmpty();
    }

    public void checkPresent() throws NiUnavailableException {
        if (lostBecause != null) {
            throw NiUnavailableException.hostNotReady(lostBecause);
        }
    }

    public void add(ListeningNi ni) {
        adopt(ni);
        checkPortAt(control.nowNs());
    }

    public void adopt(ListeningNi ni) {
        listening.add(ni);
        users.add(ni);
    }

    private void checkPortAt(long timeNs) {
        portCheckAtNs = timeNs;
        portCheck.scheduleAt(timeNs);
    }

    @Override
    public @Nullable ListeningNi listeningAs(long nid) {
        return listening.stream()
                .filter(ni -> ni.state().nid().value() == nid)
                .findFirst()
                .orElse(null);
    }

    public void stopListening(ListeningNi ni) {
        if (listening.remove(ni) && listening.isEmpty()) {
            portCheck.cancel();
            state.portLoss().stop();
            acceptor.close();
        }
    }

    /** One NI's lanes have all closed. */
    public void release(ListeningNi ni) {
        if (users.remove(ni) && users.isEmpty()) {
            handles.abandon(() -> givenUp.complete(null));
        }
    }

    public void closeRemainingNis() {
        List.copyOf(users).forEach(ListeningNi::close);
    }

    /** Any loop may call. */
    @Override
    public void removed() {
        lose("the RDMA device " + device.attributes().name() + " was removed; the NI returns when the device does");
    }

    /** Has the router close every NI here, and start it again when it can. Any loop may call. */
    public void lose(String causeAndRemedy) {
        control.execute(() -> {
            if (lostBecause == null) {
                lostBecause = causeAndRemedy;
                List.copyOf(listening).forEach(ni -> ni.lost(causeAndRemedy));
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
    @Override
    public void followAddress() {
        if (lostBecause == null && isListening() && device.hasLostAddress()) {
            lose(address.getAddress().getHostAddress() + " has moved from "
                    + device.attributes().name() + " to another device or port; the NI starts again there");
        }
    }

    private void checkPort() {
        acceptor.refreshLimit();
        followAddress();
        state.portLoss().start();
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

    @Override
    public void declare(HandoverFields fields) {
        fields.fixed(HANDLES, handles);
        fields.fixed(ADDRESS, address.getAddress().getHostAddress());
        fields.fixed(PORT, address.getPort());
        fatal = fields.value("fatal", fatal);
        portCheckAtNs = fields.value("portCheckAtNs", portCheckAtNs);
        lostBecause = fields.optional("lostBecause", String.class, lostBecause);
        fields.part("counters", counters);
    }
}
