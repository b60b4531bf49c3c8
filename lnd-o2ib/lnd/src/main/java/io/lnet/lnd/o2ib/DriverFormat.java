package io.lnet.lnd.o2ib;

import io.lnet.api.Nid;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.HandoverException;
import io.lnet.api.lnd.LocalNi;
import io.lnet.verbs.DeviceHandles;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The handover of the driver, with its adapters, and of each NI. */
final class DriverFormat {
    /** Of the driver, the NIs and the lanes alike. docs/handover.md lists the keys. */
    static final int VERSION = 1;

    private DriverFormat() {}

    static Handover suspend(O2ibDriver driver) {
        List<Handover> adapters = new ArrayList<>();
        for (Adapter adapter : driver.adapters) {
            // One that no longer listens is closed, or is closing itself after a failed start.
            if (adapter.isListening()) {
                adapter.detach();
                adapters.add(write(adapter));
            }
        }
        return Handover.ofVersion(VERSION).putObjects("adapters", adapters);
    }

    private static Handover write(Adapter adapter) {
        return new Handover()
                .putObject("handles", adapter.handles)
                .put(
                        "address",
                        ByteBuffer.wrap(adapter.address().getAddress().getAddress())
                                .getInt())
                .put("port", adapter.address().getPort())
                .put("fatal", adapter.fatal)
                .put("portCheckAtNs", adapter.portCheckAtNs)
                .putObject("counters", adapter.counters.save())
                .put("lostBecause", adapter.lostBecause == null ? "" : adapter.lostBecause);
    }

    static O2ibDriver inherit(O2ibDriver heir, Handover saved) {
        saved.version(VERSION);
        for (Handover each : saved.getObjects("adapters", Handover.class)) {
            InetSocketAddress address = new InetSocketAddress(
                    new Nid(Integer.toUnsignedLong(each.getInt("address"))).ipAddress(), each.getInt("port"));
            Adapter adapter = new Adapter(heir.host, address, each.getObject("handles", DeviceHandles.class));
            adapter.fatal = each.getFlag("fatal");
            adapter.portCheckAtNs = each.getLong("portCheckAtNs");
            adapter.counters.restore(each.getObject("counters", Handover.class));
            adapter.lostBecause = each.getText("lostBecause").isEmpty() ? null : each.getText("lostBecause");
            heir.adapters.add(adapter);
        }
        return heir;
    }

    static Handover write(O2ibNi ni) {
        return Handover.ofVersion(VERSION).put("stamp", ni.stamp).put("fatal", ni.fatal);
    }

    static O2ibNi inheritNi(O2ibDriver driver, LocalNi local, Handover saved) {
        saved.version(VERSION);
        Tunables tunables = Tunables.read(local.config(), driver.host);
        InetSocketAddress address = new InetSocketAddress(local.nid().ipAddress(), tunables.port());
        for (Adapter adapter : driver.adapters) {
            if (adapter.address().equals(address) && adapter.provider().name().equals(tunables.provider())) {
                // Each loop fills in its own lane.
                List<O2ibLane> lanes = Arrays.asList(
                        new O2ibLane[driver.host.platform().loops().size()]);
                O2ibNi ni = new O2ibNi(local, tunables, adapter, saved.getLong("stamp"), lanes);
                ni.fatal = saved.getFlag("fatal");
                adapter.adopt(ni);
                return ni;
            }
        }
        throw new HandoverException("the handover has no listener for " + local.nid());
    }
}
