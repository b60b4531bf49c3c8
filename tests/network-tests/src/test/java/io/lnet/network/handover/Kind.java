package io.lnet.network.handover;

import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.lnd.Lnd;
import io.lnet.lnd.o2ib.O2ibLnd;
import io.lnet.lnd.tcp.TcpLnd;
import io.lnet.verbs.VerbsProvider;
import java.util.Locale;

/** The LNDs under test. */
enum Kind {
    TCP,
    O2IB;

    Kind other() {
        return this == TCP ? O2IB : TCP;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    Nid nid(int host) {
        return Nid.parse(address(host) + "@" + label());
    }

    String address(int host) {
        return (this == TCP ? "127.0.1." : "127.0.2.") + host;
    }

    NiConfig ni(int host) {
        NiConfig config = NiConfig.of(nid(host));
        // Zero-copy requests put cookies in play.
        return this == TCP
                ? config.withLndTunable("zc_min_payload", "60000")
                : config.withLndTunable("provider", "iwarp");
    }

    Lnd newLnd(VerbsProvider provider) {
        if (this == TCP) {
            return new TcpLnd();
        }
        O2ibLnd lnd = new O2ibLnd();
        lnd.bind(provider);
        return lnd;
    }

    /** The LND's counter of the connections that it has ever made. */
    String madeCounter() {
        return this == TCP ? "dialled" : "established";
    }
}
