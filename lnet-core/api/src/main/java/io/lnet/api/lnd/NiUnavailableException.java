package io.lnet.api.lnd;

/** An NI cannot start yet. The message gives the cause and the remedy, and is shown to the administrator. */
public final class NiUnavailableException extends Exception {
    private static final long serialVersionUID = 1L;

    private final boolean awaitsBundle;

    private NiUnavailableException(String message, boolean awaitsBundle) {
        super(message, null, false, false);
        this.awaitsBundle = awaitsBundle;
    }

    /** A service that the NI needs has not arrived, which is normal while the container starts. */
    public static NiUnavailableException awaitingBundle(String message) {
        return new NiUnavailableException(message, true);
    }

    /** The host lacks something: a device, an address, a library, a limit. */
    public static NiUnavailableException hostNotReady(String message) {
        return new NiUnavailableException(message, false);
    }

    /** Whether {@link #awaitingBundle} made it. */
    public boolean awaitsBundle() {
        return awaitsBundle;
    }
}
