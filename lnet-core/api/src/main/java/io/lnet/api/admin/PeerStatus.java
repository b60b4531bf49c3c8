package io.lnet.api.admin;

import io.lnet.api.Nid;
import java.util.List;

/** A node that is configured or has been heard of. */
public record PeerStatus(Nid primary, boolean multiRail, boolean configured, List<PeerNiStatus> nis) {}
