package io.lnet.config.model;

import io.lnet.api.IpText;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.config.text.Keys;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the NIs that could not start on this host. They may be meant for another, so that is only worth a warning. */
public record HostCheck(List<HostAddress> host) {
    public List<String> warnings(List<NiConfig> nis) {
        List<String> warnings = new ArrayList<>();
        for (NiConfig ni : nis) {
            String name = ni.interfaceName();
            Nid nid = ni.nid();
            if (name != null && names().noneMatch(name::equals)) {
                warnings.add(ni.origin() + ": interfaces: this host has no interface '" + name
                        + "' that is up and has an address; " + hint(name, names()));
            } else if (nid != null
                    && nid.hasIpAddress()
                    && !nid.ipAddress().isLoopbackAddress()
                    && on(name).noneMatch(own -> own.address().equals(nid.ipAddress()))) {
                String address = IpText.of(nid.ipAddress());
                warnings.add(
                        ni.origin() + ": nid: " + (name == null ? "this host" : name) + " does not have the address "
                                + address + (name == null ? "" : ", so the NI takes the one that it has") + "; "
                                + hint(address, on(name).map(own -> IpText.of(own.address()))));
            }
        }
        return warnings;
    }

    private Stream<String> names() {
        return host.stream().map(HostAddress::name).distinct();
    }

    private Stream<HostAddress> on(@Nullable String name) {
        return host.stream().filter(own -> name == null || own.name().equals(name));
    }

    private static String hint(String written, Stream<String> present) {
        String[] all = present.toArray(String[]::new);
        return Keys.of(all)
                .nearest(written)
                .map(near -> "did you mean '" + near + "'?")
                .orElse("it has " + (all.length == 0 ? "none" : String.join(", ", all)));
    }
}
