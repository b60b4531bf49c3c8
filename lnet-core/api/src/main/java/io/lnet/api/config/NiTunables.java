package io.lnet.api.config;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The {@code tunables} of an NI, which every LND has.
 *
 * @param peerCredits sends in progress to one peer NI
 * @param peerBufferCredits bulk messages that one peer NI may be sending in at once; 0 means {@code peerCredits}
 * @param credits sends in progress on the NI
 */
public record NiTunables(int peerTimeoutSeconds, int peerCredits, int peerBufferCredits, int credits) {
    public static final NiTunables DEFAULT = new NiTunables(180, 8, 0, 256);

    /** The most credits of any kind. */
    public static final int MAX_CREDITS = 1 << 20;

    public static final int MAX_PEER_TIMEOUT_SECONDS = 86_400;

    public NiTunables {
        if (peerTimeoutSeconds < 0 || peerCredits < 1 || peerBufferCredits < 0 || credits < 1) {
            throw new IllegalArgumentException("credits must be positive, and nothing negative");
        }
    }

    /** Under their keys in lnet.conf, in Lustre's order. */
    public Map<String, Integer> byKey() {
        Map<String, Integer> values = new LinkedHashMap<>();
        values.put("peer_timeout", peerTimeoutSeconds);
        values.put("peer_credits", peerCredits);
        values.put("peer_buffer_credits", peerBufferCredits);
        values.put("credits", credits);
        return values;
    }
}
