package io.lnet.iwarp;

import io.lnet.api.io.HostInterface;
import io.lnet.api.io.Platform;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.verbs.Device;
import io.lnet.verbs.VerbsProvider;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Inet4Address;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Modified;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** iWARP in Java, for hosts with no RDMA adapter. Any address of the host is a device. */
@Component(service = VerbsProvider.class, configurationPid = "io.lnet.iwarp", immediate = true)
public final class IwarpProvider implements VerbsProvider {
    private static final Logger LOG = LoggerFactory.getLogger(IwarpProvider.class);

    private volatile IwarpSettings settings;

    /** Why it has never had good settings. Failing to activate would leave its NIs, and so the start, waiting. */
    private volatile @Nullable String refusal;

    public IwarpProvider() {
        this(IwarpSettings.DEFAULTS);
    }

    private IwarpProvider(IwarpSettings settings) {
        this.settings = settings;
    }

    @Activate
    public IwarpProvider(Map<String, Object> properties) {
        this();
        try {
            settings = IwarpSettings.from(properties);
        } catch (IllegalArgumentException e) {
            refusal = e.getMessage() + " in io.lnet.iwarp.cfg";
        }
    }

    /** Without this, new settings would replace the provider, and every iWARP connection would close. */
    @Modified
    void reconfigure(Map<String, Object> properties) {
        try {
            settings = IwarpSettings.from(properties);
            refusal = null;
        } catch (IllegalArgumentException e) {
            LOG.error("{}. The earlier settings stay.", e.getMessage());
        }
    }

    public static IwarpProvider with(IwarpSettings settings) {
        return new IwarpProvider(settings);
    }

    @Override
    public String name() {
        return "iwarp";
    }

    @Override
    public Device open(Platform platform, Inet4Address address) throws NiUnavailableException {
        String why = refusal;
        if (why != null) {
            throw NiUnavailableException.hostNotReady(why);
        }
        HostInterface device = platform.interfaces()
                .byAddress(address)
                .orElseThrow(() -> NiUnavailableException.hostNotReady("no network interface has the address "
                        + address.getHostAddress() + "; add it with 'ip address add', or name another interface"));
        try {
            return new IwarpDevice(platform, device, () -> settings);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
