package io.lnet.internal.config;

import io.lnet.api.Nid;
import io.lnet.api.config.ConfigException;
import io.lnet.api.config.Origin;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A node whose NIDs the administrator lists.
 *
 * @param nids all of them, net by net as Lustre lists them, with the primary first whether or not it was listed
 */
public record PeerConfig(Nid primary, boolean multiRail, List<Nid> nids, Origin origin) {
    public PeerConfig {
        nids = Stream.concat(Stream.of(primary), nids.stream())
                .distinct()
                .collect(Collectors.groupingBy(Nid::net, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(List::stream)
                .toList();
        if (!multiRail && nids.size() > 1) {
            throw new ConfigException(
                    origin, "Multi-Rail", "peer " + primary + " has several NIDs, so it must be true");
        }
    }
}
