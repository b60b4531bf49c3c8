package io.lnet.internal.admin;

import io.lnet.api.Nid;
import java.util.List;

/**
 * What a node says of itself in a ping reply or a push.
 *
 * @param sequence rises whenever its NIs change
 * @param nis without {@code 0@lo}; the first is its primary
 */
public record PingInfo(boolean multiRail, boolean discovery, boolean routing, int sequence, List<Ni> nis) {
    public PingInfo {
        nis = List.copyOf(nis);
    }

    /** One of its NIs. */
    public record Ni(Nid nid, boolean up) {}
}
