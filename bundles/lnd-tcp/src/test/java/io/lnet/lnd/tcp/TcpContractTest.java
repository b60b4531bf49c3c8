package io.lnet.lnd.tcp;

import io.lnet.api.lnd.Lnd;
import io.lnet.testkit.lnd.LndContract;

class TcpContractTest extends LndContract {
    @Override
    protected Lnd newLnd() {
        return new TcpLnd();
    }
}
