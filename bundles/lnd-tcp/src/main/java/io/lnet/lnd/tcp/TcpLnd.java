package io.lnet.lnd.tcp;

import io.lnet.api.NetType;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LndHost;
import org.osgi.service.component.annotations.Component;

/** The LND of {@code tcp} nets. It speaks socklnd versions 2 to 4. */
@Component(service = Lnd.class)
public final class TcpLnd implements Lnd {
    @Override
    public NetType netType() {
        return NetType.TCP;
    }

    @Override
    public LndDriver attach(LndHost host) {
        return new TcpDriver(host);
    }

    @Override
    public boolean isReloadable() {
        return true;
    }

    @Override
    public LndDriver inherit(LndHost host, Handover handover) {
        TcpDriver driver = new TcpDriver(host);
        driver.declare(TcpLane.FORMAT.read(host.platform().control().nowNs(), handover));
        return driver;
    }
}
