package io.lnet.osgi;

import io.lnet.api.NetType;
import io.lnet.api.lnd.Handover;
import io.lnet.api.lnd.HandoverException;
import io.lnet.api.lnd.HandoverFormat;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.NiDriver;
import io.lnet.lnd.tcp.TcpLnd;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** The tcp LND with the fault that its component names. {@link LndBuild} copies this one class into a bundle. */
public final class FaultyLnd implements Lnd {
    static final String THROWS = "throws";
    static final String HANGS = "hangs";
    static final String TOO_OLD = "too old";
    static final String FAILS_LAST_COMMIT = "fails its last commit";

    static final String THROWS_IN_SERVICE = "throws in service";

    private final Lnd real = new TcpLnd();
    private String fault;

    public void activate(Map<String, Object> properties) throws InterruptedException {
        fault = (String) properties.get("fault");
        if (fault.equals(THROWS)) {
            throw new IllegalStateException("out of order");
        }
        if (fault.equals(HANGS)) {
            new CountDownLatch(1).await();
        }
    }

    @Override
    public NetType netType() {
        return NetType.TCP;
    }

    @Override
    public boolean isReloadable() {
        return true;
    }

    @Override
    public LndDriver attach(LndHost host) {
        return real.attach(host);
    }

    @Override
    public LndDriver inherit(LndHost host, Handover driver) {
        if (fault.equals(TOO_OLD)) {
            new HandoverFormat(0, 0).read(0, driver);
            throw new HandoverException("format 0 does not exist");
        }
        return failing(
                fault.equals(THROWS_IN_SERVICE) ? "counters" : "commit", LndDriver.class, real.inherit(host, driver));
    }

    /** Fails that method of the NIs. By their commit every lane has committed, and has to be suspended again. */
    private static <T> T failing(String broken, Class<T> type, T part) {
        return type.cast(Proxy.newProxyInstance(
                FaultyLnd.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (type == NiDriver.class && method.getName().equals(broken)) {
                        throw new IllegalStateException("broken " + broken);
                    }
                    Object result = method.invoke(part, arguments);
                    return result instanceof NiDriver ni ? failing(broken, NiDriver.class, ni) : result;
                }));
    }
}
