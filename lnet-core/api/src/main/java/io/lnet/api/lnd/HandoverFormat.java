package io.lnet.api.lnd;

/**
 * The version of an LND's handover, and the one way in which its parts are written and read.
 *
 * @param version raised by one with each change; a new field names it in {@link HandoverFields#since}
 * @param oldestReader the lowest version that can read this one. It stays when fields are only added, so that a rollback
 *     keeps the connections
 */
public record HandoverFormat(int version, int oldestReader) {
    private static final String VERSION = "version";
    private static final String OLDEST_READER = "oldestReader";

    /** The time is that of {@link io.lnet.api.io.EventLoop#nowNs}, which goes on counting across a handover. */
    public Handover write(long nowNs, HandedOver part) {
        Handover root = new Handover().put(VERSION, (long) version).put(OLDEST_READER, (long) oldestReader);
        part.declare(new HandoverFields(root, false, version, nowNs));
        return root;
    }

    /**
     * Returns what to give to the new part's {@link HandedOver#declare}.
     *
     * @throws HandoverException if this format is too old to read it
     */
    public HandoverFields read(long nowNs, Handover root) {
        long written = root.get(VERSION, Long.class);
        if (root.get(OLDEST_READER, Long.class) > version) {
            throw new HandoverException("the running LND's state is in handover format " + written
                    + ", and this LND reads only up to " + version);
        }
        return new HandoverFields(root, true, (int) written, nowNs);
    }
}
