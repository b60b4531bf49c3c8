package io.lnet.api.lnd;

import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.io.HostInterface;
import org.osgi.annotation.versioning.ProviderType;

/** One start of a local NI, as its LND sees it. Any loop may call. */
@ProviderType
public interface LocalNi {
    Nid nid();

    NiConfig config();

    /** The network device as it was at the start. The router itself follows its link state. */
    HostInterface device();

    /** The router's side of the lane on the loop with that index. */
    LaneHost laneHost(int loopIndex);

    /** Reports that the device or its port has failed, or is back. A fatal NI is never selected, and is advertised DOWN. */
    void setFatal(boolean fatal);

    /** Reports that the device is gone. The router closes the NI, shows it as pending, and keeps trying to start it. */
    void lost(String causeAndRemedy);
}
