package io.lnet.api.config;

/**
 * The {@code tunables} of an NI, which every LND has.
 *
 * @param peerCredits sends in progress to one peer NI
 * @param peerBufferCredits router buffers that one peer NI may fill; 0 means {@code peerCredits}
 * @param credits sends in progress on the NI
 */
public record NiTunables(int peerTimeoutSeconds, int peerCredits, int peerBufferCredits, int credits) {
    public static final NiTunables DEFAULT = new NiTunables(180, 8, 0, 256);

    public NiTunables {
        if (peerTimeoutSeconds < 0 || peerCredits < 1 || peerBufferCredits < 0 || credits < 1) {
            throw new IllegalArgumentException("credits must be positive, and nothing negative");
        }
    }
}
