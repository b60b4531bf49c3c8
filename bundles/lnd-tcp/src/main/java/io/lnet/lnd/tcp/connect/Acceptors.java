package io.lnet.lnd.tcp.connect;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.IpText;
import io.lnet.api.Nid;
import io.lnet.api.config.ConfigException;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.lnd.HandedOver;
import io.lnet.api.lnd.HandoverException;
import io.lnet.api.lnd.HandoverFields;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiUnavailableException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The listeners of one router, one for each port at each address of its NIs. Only the control loop may call. */
public final class Acceptors implements HandedOver {
    private final LndHost host;
    private final Map<InetSocketAddress, Acceptor> byAddress = new LinkedHashMap<>();

    public Acceptors(LndHost host) {
        this.host = host;
    }

    /** Opens those that the NI's address lacks, all or none. */
    public void open(LocalNi ni) throws NiUnavailableException {
        if (!at(ni.nid()).isEmpty()) {
            return;
        }
        try {
            for (GlobalKey port : AcceptPorts.keys(host.global())) {
                add(listen(ni, port));
            }
        } catch (NiUnavailableException | ConfigException e) {
            closeUnused(ni.nid());
            throw e;
        }
    }

    /** Returns the listeners that now take connections for the NI. */
    public List<Acceptor> serve(AcceptingNi ni) {
        List<Acceptor> serving = at(ni.nid());
        if (serving.isEmpty()) {
            throw new HandoverException("the handover has no listener for " + ni.nid());
        }
        serving.forEach(acceptor -> acceptor.add(ni));
        return serving;
    }

    private List<Acceptor> at(Nid nid) {
        return byAddress.values().stream()
                .filter(acceptor -> acceptor.address().getAddress().equals(nid.ipAddress()))
                .toList();
    }

    private Acceptor add(Acceptor acceptor) {
        byAddress.put(acceptor.address(), acceptor);
        return acceptor;
    }

    private Acceptor listen(LocalNi ni, GlobalKey key) throws NiUnavailableException {
        int port = host.global().get(key);
        InetAddress address = ni.nid().ipAddress();
        try {
            return new Acceptor(host, new InetSocketAddress(address, port));
        } catch (ErrnoException e) {
            String failure = ni.nid() + " cannot listen on " + IpText.of(new InetSocketAddress(address, port)) + ": ";
            String cause = switch (e.errno()) {
                case Errno.EADDRINUSE ->
                    "the port is in use. Unload the kernel's LNet (lustre_rmmod), or stop the other router"
                            + " or program that listens there. The kernel's LNet leaves the port taken for a minute after it has stopped";
                case Errno.EACCES, Errno.EPERM ->
                    "no right to bind the port. Give the router CAP_NET_BIND_SERVICE, or set an accept_port"
                            + " above 1023 with trust_high_ports on every node";
                case Errno.EADDRNOTAVAIL ->
                    throw NiUnavailableException.hostNotReady(failure + "add that address to an interface");
                default -> throw NiUnavailableException.hostNotReady(failure + Errno.describe(e.errno()));
            };
            throw new ConfigException(ni.config().origin(), key.key(), failure + cause);
        }
    }

    public void stopListening(AcceptingNi ni) {
        at(ni.nid()).forEach(acceptor -> acceptor.remove(ni));
        closeUnused(ni.nid());
    }

    private void closeUnused(Nid nid) {
        at(nid).stream().filter(Acceptor::isUnused).forEach(unused -> {
            byAddress.remove(unused.address());
            unused.close();
        });
    }

    public void close() {
        byAddress.values().forEach(Acceptor::close);
        byAddress.clear();
    }

    public void detach() {
        byAddress.values().forEach(Acceptor::detach);
    }

    public void attach() {
        byAddress.values().forEach(Acceptor::attach);
    }

    @Override
    public void declare(HandoverFields fields) {
        fields.parts("acceptors", byAddress.values(), saved -> add(new Acceptor(host, saved)));
    }
}
