package io.lnet.config;

import io.lnet.api.config.NiConfig;
import io.lnet.api.config.RouterConfig;
import java.util.List;

/** The YAML of {@code lnetctl import}, {@code export} and {@code show}. */
final class YamlDialect {
    private static final Keys BLOCKS = Keys.of("net", "route", "peer", "routing", "buffers", "global", "udsp")
            .accepting("ip2nets", "statistics");

    private YamlDialect() {}

    static RouterConfig read(ConfigText text, Warnings warnings) {
        List<Entry> documents = YamlDocuments.of(text);
        if (documents.isEmpty()) {
            warnNoNis(text, warnings);
            return RouterConfig.of();
        }
        List<Entry> blocks = documents.stream()
                .flatMap(document -> document.children().stream())
                .toList();
        Section top = new Section(documents.getFirst(), blocks).restrictTo(BLOCKS);
        refuseUnsupported(top);

        NidBudget budget = new NidBudget();
        RoutingBlocks routing = new RoutingBlocks(top);
        RouterConfig config = new RouterConfig(
                new NetBlock(warnings).read(top.items("net")),
                RouteBlock.read(top.items("route"), budget, warnings),
                PeerBlock.read(top.items("peer"), budget),
                routing.enabled().orElse(false),
                routing.buffers(),
                GlobalBlock.read(top, warnings),
                SelectionKeys.read(top));

        long nets = config.nis().stream().map(NiConfig::net).distinct().count();
        if (nets == 0) {
            warnNoNis(text, warnings);
        } else if (nets > 1 && routing.enabled().isEmpty()) {
            warnings.add(text.at(0), "routing", "not set, so nothing is forwarded; add 'routing: {enable: 1}'");
        }
        return config;
    }

    private static void refuseUnsupported(Section top) {
        // Without its ip2nets a node would lack NIs.
        top.find("ip2nets").filter(block -> !block.isEmpty()).ifPresent(block -> {
            throw block.refuse("not supported; list this node's interfaces in a 'net' block");
        });
    }

    private static void warnNoNis(ConfigText text, Warnings warnings) {
        warnings.add(text.at(0), "net", "no NI is configured, so no node can reach this one");
    }
}
