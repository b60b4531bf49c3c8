package io.lnet.lnd.tcp;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.IpText;
import io.lnet.api.config.ConfigException;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.HandoverException;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.lnd.NiUnavailableException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.Map;

/** The tcp LND on one router: it starts NIs and keeps one acceptor for each of their addresses. */
final class TcpDriver implements LndDriver {
    private final LndHost host;
    final Map<InetAddress, Acceptor> acceptors = new LinkedHashMap<>();
    long lastIncarnation;

    TcpDriver(LndHost host) {
        this.host = host;
    }

    @Override
    public NiDriver start(LocalNi ni) throws NiUnavailableException {
        Tunables tunables = Tunables.read(ni.config(), ni.device());
        InetAddress address = ni.nid().ipAddress();
        Acceptor acceptor = acceptors.get(address);
        if (acceptor == null) {
            acceptor = listen(ni);
            acceptors.put(address, acceptor);
        }
        // Peers see a restart only if the stamp changes, even when the clock has not moved.
        lastIncarnation = Math.max(lastIncarnation + 1, host.platform().wallClockNs());
        TcpNi started = new TcpNi(this, host, ni, tunables, lastIncarnation, acceptor);
        started.openLanes();
        acceptor.add(started);
        return started;
    }

    @Override
    public NiDriver inherit(LocalNi ni, Handover saved) {
        saved.version(DriverFormat.VERSION);
        Acceptor acceptor = acceptors.get(ni.nid().ipAddress());
        if (acceptor == null) {
            throw new HandoverException("the handover has no listener for " + ni.nid());
        }
        Tunables tunables = Tunables.read(ni.config(), ni.device());
        TcpNi heir = new TcpNi(this, host, ni, tunables, saved.getLong("incarnation"), acceptor);
        acceptor.add(heir);
        return heir;
    }

    @Override
    public Handover suspend() {
        return DriverFormat.suspend(this);
    }

    @Override
    public void commit() {
        DriverFormat.commit(this);
    }

    private Acceptor listen(LocalNi ni) throws NiUnavailableException {
        int port = host.global().get(GlobalKey.ACCEPT_PORT);
        InetAddress address = ni.nid().ipAddress();
        try {
            return new Acceptor(host, new InetSocketAddress(address, port));
        } catch (ErrnoException e) {
            String failure = ni.nid() + " cannot listen on " + IpText.of(new InetSocketAddress(address, port)) + ": ";
            String cause = switch (e.errno()) {
                case Errno.EADDRINUSE ->
                    "the port is in use. Unload the kernel's LNet (lustre_rmmod), or stop the other router"
                            + " or program that listens there";
                case Errno.EACCES, Errno.EPERM ->
                    "no right to bind the port. Give the router CAP_NET_BIND_SERVICE, or set an accept_port"
                            + " above 1023 with trust_high_ports on every node";
                case Errno.EADDRNOTAVAIL ->
                    throw NiUnavailableException.hostNotReady(failure + "add that address to an interface");
                default -> throw NiUnavailableException.hostNotReady(failure + Errno.describe(e.errno()));
            };
            throw new ConfigException(ni.config().origin(), GlobalKey.ACCEPT_PORT.key(), failure + cause);
        }
    }

    void stopListening(TcpNi ni, Acceptor acceptor) {
        acceptor.remove(ni);
        if (acceptor.isUnused() && acceptors.remove(ni.nid().ipAddress(), acceptor)) {
            acceptor.close();
        }
    }

    @Override
    public void close() {
        acceptors.values().forEach(Acceptor::close);
        acceptors.clear();
    }
}
