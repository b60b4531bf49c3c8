package io.lnet.internal.admin;

import io.lnet.api.Nid;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node that is configured or has been heard of.
 *
 * @param lastAnswer what it last said of itself to discovery; null until it is discovered
 */
public record PeerStatus(
        Nid primary,
        boolean multiRail,
        boolean configured,
        List<PeerNiStatus> nis,
        @Nullable PingInfo lastAnswer) {}
