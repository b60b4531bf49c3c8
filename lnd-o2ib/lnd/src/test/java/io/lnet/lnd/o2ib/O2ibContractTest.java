package io.lnet.lnd.o2ib;

import io.lnet.api.config.NiConfig;
import io.lnet.api.lnd.Lnd;
import io.lnet.iwarp.IwarpProvider;
import io.lnet.testkit.lnd.LndContract;

class O2ibContractTest extends LndContract {
    /** A successor must find the provider that its devices came from. */
    private static final IwarpProvider PROVIDER = new IwarpProvider();

    @Override
    protected Lnd newLnd() {
        O2ibLnd lnd = new O2ibLnd();
        lnd.bind(PROVIDER);
        return lnd;
    }

    @Override
    protected NiConfig configure(NiConfig ni) {
        return ni.withLndTunable("provider", "iwarp");
    }
}
