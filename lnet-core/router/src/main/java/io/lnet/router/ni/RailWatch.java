package io.lnet.router.ni;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.IpText;
import io.lnet.api.config.GlobalSettings;
import io.lnet.internal.host.HostRouting;
import io.lnet.internal.host.RailRouting;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the host's routing right for the NIs that share a subnet, and tells each NI when its packets leave by another port
 * all the same. Only the control loop may call.
 */
final class RailWatch {
    private static final Logger LOG = LoggerFactory.getLogger(RailWatch.class);
    private static final long FIRST_PAUSE_NS = TimeUnit.SECONDS.toNanos(4);
    private static final long LONGEST_PAUSE_NS = TimeUnit.SECONDS.toNanos(64);
    private static final String RUN_SETUP = "run 'lnetctl setup-mrrouting' as root";

    private final HostRouting host;
    private List<InetAddress> lacking = List.of();
    private long pauseNs;
    private long triedNs;
    private String remedy = RUN_SETUP;
    private String lastWarning = "";

    RailWatch(HostRouting host) {
        this.host = host;
    }

    void review(List<NiSlot> slots, GlobalSettings global, long nowNs) {
        List<InetAddress> addresses = slots.stream()
                .flatMap(slot -> slot.address().stream())
                .filter(address -> !address.isLoopbackAddress())
                .distinct()
                .toList();
        // NIs of several nets may have one address, and any of them can keep it from being set up.
        List<InetAddress> skipped = slots.stream()
                .filter(slot -> slot.config().skipsRouteSetup(global))
                .flatMap(slot -> slot.address().stream())
                .toList();
        try {
            List<RailRouting> rails = addresses.isEmpty() ? List.of() : host.inspect(addresses);
            if (isTimeToTry(rails, skipped, nowNs)) {
                setUp();
                rails = host.inspect(addresses);
            }
            for (NiSlot slot : slots) {
                slot.divert(rails.stream()
                        .filter(rail -> rail.isDiverted() && slot.address().equals(Optional.of(rail.address())))
                        .findFirst()
                        .map(rail -> new Diversion(rail, remedyFor(rail, skipped.contains(rail.address()))))
                        .orElse(null));
            }
        } catch (IOException e) {
            // That says nothing about the ports, so what was seen last still holds.
            warnOnce("Cannot look at the host's routing: " + e.getMessage());
        }
    }

    /** The pause grows while the same rails lack something, so that a refusal or a rival costs little. */
    private boolean isTimeToTry(List<RailRouting> rails, List<InetAddress> skipped, long nowNs) {
        List<InetAddress> before = lacking;
        lacking = rails.stream()
                .filter(RailRouting::needsSetUp)
                .map(RailRouting::address)
                .filter(address -> !skipped.contains(address))
                .toList();
        boolean isNews = !before.containsAll(lacking);
        if (lacking.isEmpty() || (!isNews && nowNs - triedNs < pauseNs)) {
            return false;
        }
        pauseNs = isNews ? FIRST_PAUSE_NS : Math.min(2 * pauseNs, LONGEST_PAUSE_NS);
        triedNs = nowNs;
        return true;
    }

    private void setUp() {
        try {
            host.setUp(lacking).forEach(change -> LOG.info("Rail {}", change));
            remedy = RUN_SETUP;
        } catch (IOException e) {
            if (!(e instanceof ErrnoException refusal && refusal.errno() == Errno.EPERM)) {
                remedy = "mend what stops the set-up (cannot " + e.getMessage() + ")";
            } else if (host.askHelper(lacking)) {
                remedy = "the router has asked its helper to set up the routes; if this lasts, " + RUN_SETUP;
                return;
            } else {
                remedy = "the router lacks CAP_NET_ADMIN, so " + RUN_SETUP;
            }
            warnOnce("The rails " + lacking.stream().map(IpText::of).toList()
                    + " share a subnet with another interface, and are not set up for it: " + remedy);
        }
    }

    private String remedyFor(RailRouting rail, boolean skipped) {
        String address = IpText.of(rail.address());
        if (skipped) {
            return "give " + address + " a routing table of its own, or clear skip_mr_route_setup";
        }
        return rail.needsSetUp()
                ? remedy
                : "the host has a rule of its own for " + address
                        + " (see 'ip rule'), so give that table a route through " + rail.device()
                        + ", or delete the rule";
    }

    private void warnOnce(String warning) {
        if (!warning.equals(lastWarning)) {
            lastWarning = warning;
            LOG.warn("{}", warning);
        }
    }
}
