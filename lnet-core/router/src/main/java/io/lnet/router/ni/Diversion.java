package io.lnet.router.ni;

import io.lnet.internal.host.RailRouting;

/** The host sends an NI's packets through another interface than its own. */
record Diversion(RailRouting rail, String remedy) {
    String reason() {
        return "its packets leave by " + rail.port() + (rail.portUp() ? "" : ", whose link is down,") + " and not by "
                + rail.device() + ": " + remedy;
    }
}
