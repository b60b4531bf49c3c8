package io.lnet.lnd.example;

import io.lnet.api.lnd.Lnd;
import io.lnet.testkit.lnd.LndContract;

class ExampleContractTest extends LndContract {
    @Override
    protected Lnd newLnd() {
        return new ExampleLnd();
    }
}
