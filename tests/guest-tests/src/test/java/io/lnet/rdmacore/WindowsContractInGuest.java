package io.lnet.rdmacore;

/**
 * The contract with memory windows as keys, though the probe refuses Soft-RoCE's: they do not enforce their bounds. So this
 * class runs without the test of that, and the probe's verdict has a test of its own.
 */
public class WindowsContractInGuest extends SoftRoceContract {
    public static final String LEFT_OUT = ".*WindowsContractInGuest#aWriteOutsideItsKeyPlacesNothing";

    WindowsContractInGuest() {
        super(true);
    }
}
