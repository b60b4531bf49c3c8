package io.lnet.iwarp;

import io.lnet.router.platform.NativePlatform;
import io.lnet.testkit.verbs.VerbsContract;
import io.lnet.testkit.verbs.VerbsRig;
import java.net.Inet4Address;

class LoopbackContractTest extends VerbsContract {
    @Override
    protected VerbsRig newRig() {
        NativePlatform platform = NativePlatform.start("iwarp-test", 2);
        return VerbsRig.threaded(new IwarpProvider(), platform, Inet4Address.ofLiteral("127.0.0.1"), platform::close);
    }
}
