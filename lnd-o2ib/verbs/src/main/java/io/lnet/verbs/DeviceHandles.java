package io.lnet.verbs;

import com.ibm.disni.verbs.IbvPd;
import io.lnet.api.lnd.Handle;

/**
 * An open device with its domain and its listener, as they stand in a handover. The listener has a channel to itself. They
 * are abandoned on the control loop, after the device's {@link LoopHandles}.
 */
public record DeviceHandles(VerbsProvider provider, Device device, IbvPd domain, CmId listener) implements Handle {
    @Override
    public void abandon(Runnable whenQuiet) {
        if (listener.isOpen()) {
            Teardown.destroy(listener);
            Teardown.attempt("destroy an event channel", listener.getCmChannel()::destroyEventChannel);
        }
        if (device.isOpen()) {
            Teardown.attempt("free a protection domain", domain::deallocPd);
            Teardown.attempt("close a device", device::close);
        }
        whenQuiet.run();
    }
}
