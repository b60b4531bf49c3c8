package io.lnet.rdmacore;

import io.lnet.api.io.Platform;
import io.lnet.api.lnd.NiUnavailableException;
import io.lnet.verbs.Device;
import io.lnet.verbs.VerbsProvider;
import java.io.IOException;
import java.net.Inet4Address;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/**
 * The provider for RDMA adapters. It loads the libraries on first use, so it also starts on a host without them.
 */
@Component(service = VerbsProvider.class, immediate = true)
public final class RdmaCoreProvider implements VerbsProvider {
    static final String VERBS_LIBRARY = "libibverbs.so.1";
    static final String CM_LIBRARY = "librdmacm.so.1";

    private final String verbsLibrary;
    private final String cmLibrary;
    private final WindowUse windows;
    private final Library.Linkage linkage;
    private @Nullable Library library;

    public RdmaCoreProvider() {
        this(VERBS_LIBRARY, CM_LIBRARY, WindowUse.of(System.getProperty("lnet.rdma.windows")), Library.Linkage.DIRECT);
    }

    RdmaCoreProvider(String verbsLibrary, String cmLibrary, WindowUse windows, Library.Linkage linkage) {
        this.verbsLibrary = verbsLibrary;
        this.cmLibrary = cmLibrary;
        this.windows = windows;
        this.linkage = linkage;
    }

    @Override
    public String name() {
        return "rdma-core";
    }

    @Override
    public Device open(Platform platform, Inet4Address address) throws NiUnavailableException {
        Loops.check(platform.control());
        try {
            AddressBinding anchor = AddressBinding.create(library());
            try {
                // Binding makes librdmacm open the device for good, so the limit is checked before.
                Memlock.OF_THIS_PROCESS.checkLimit(platform.memory().poolBytes());
                anchor.bind(address);
            } catch (NiUnavailableException | RuntimeException e) {
                anchor.destroy();
                throw e;
            }
            int port = anchor.port();
            return NativeDevice.open(platform, Adapter.acquire(anchor), address, port, windows);
        } catch (IOException e) {
            throw NiUnavailableException.hostNotReady("cannot use the RDMA device of " + address.getHostAddress() + " ("
                    + e.getMessage() + "); check it with ibv_devinfo and in the kernel's log");
        }
    }

    private synchronized Library library() throws NiUnavailableException {
        if (library == null) {
            library = Library.load(verbsLibrary, cmLibrary, linkage);
        }
        return library;
    }
}
