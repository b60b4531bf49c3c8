package io.lnet.lnd.example;

import io.lnet.api.NetType;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.lnd.NiUnavailableException;
import org.osgi.service.component.annotations.Component;

/**
 * Serves {@code gip} nets over TCP. A frame is an LNet header and its payload. Each end dials a connection for what it
 * sends, and a peer is known by its address.
 */
@Component(service = Lnd.class)
public final class ExampleLnd implements Lnd {
    @Override
    public NetType netType() {
        return NetType.GIP;
    }

    @Override
    public boolean isReloadable() {
        return true;
    }

    @Override
    public LndDriver attach(LndHost host) {
        return new Driver(host);
    }

    @Override
    public LndDriver inherit(LndHost host, Handover driver) {
        ExampleLane.FORMAT.read(0, driver);
        return new Driver(host);
    }

    /** Its NIs share nothing, so it has no state. */
    private record Driver(LndHost host) implements LndDriver {
        @Override
        public NiDriver start(LocalNi ni) throws NiUnavailableException {
            return new ExampleNi(host, ni);
        }

        @Override
        public NiDriver inherit(LocalNi ni, Handover saved) {
            return new ExampleNi(host, ni, saved);
        }

        @Override
        public Handover suspend() {
            return ExampleLane.FORMAT.write(0, fields -> {});
        }

        @Override
        public void commit() {}

        @Override
        public void close() {}
    }
}
