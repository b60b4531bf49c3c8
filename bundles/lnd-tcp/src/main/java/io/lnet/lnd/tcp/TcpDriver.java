package io.lnet.lnd.tcp;

import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.lnd.tcp.connect.Acceptors;
import io.lnet.lnd.tcp.state.Tunables;

/** The tcp LND on one router. It starts the NIs. */
final class TcpDriver implements LndDriver, HandedOver {
    private final LndHost host;
    private final Acceptors acceptors;
    private long lastIncarnation;

    TcpDriver(LndHost host) {
        this.host = host;
        this.acceptors = new Acceptors(host);
    }

    @Override
    public NiDriver start(LocalNi ni) throws NiUnavailableException {
        Tunables tunables = Tunables.read(ni.config(), ni.device());
        acceptors.open(ni);
        // Peers see a restart only if the stamp changes, even when the clock has not moved.
        lastIncarnation = Math.max(lastIncarnation + 1, host.platform().wallClockNs());
        TcpNi started = new TcpNi(acceptors, host, ni, tunables, lastIncarnation);
        started.openLanes();
        return started.listen();
    }

    @Override
    public NiDriver inherit(LocalNi ni, Handover handover) {
        long incarnation =
                TcpLane.FORMAT.read(host.platform().control().nowNs(), handover).get(TcpNi.INCARNATION);
        return new TcpNi(acceptors, host, ni, Tunables.read(ni.config(), ni.device()), incarnation).listen();
    }

    @Override
    public Handover suspend() {
        acceptors.detach();
        return TcpLane.FORMAT.write(host.platform().control().nowNs(), this);
    }

    @Override
    public void commit() {
        acceptors.attach();
    }

    @Override
    public void declare(HandoverFields fields) {
        lastIncarnation = fields.value("lastIncarnation", lastIncarnation);
        acceptors.declare(fields);
    }

    @Override
    public void close() {
        acceptors.close();
    }
}
