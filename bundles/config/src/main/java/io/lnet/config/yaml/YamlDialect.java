package io.lnet.config.yaml;

import io.lnet.api.config.GlobalKey;
import io.lnet.config.model.Fragment;
import io.lnet.config.model.Reading;
import io.lnet.config.text.ConfigText;
import io.lnet.config.text.Keys;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The YAML of {@code lnetctl import}, {@code export} and {@code show}. */
public final class YamlDialect {
    private static final Keys BLOCKS = Keys.of(
                    "net", "ip2nets", "route", "peer", "routing", "buffers", "global", "udsp", "limit", "access")
            .accepting("statistics", "numa");

    private YamlDialect() {}

    public static Fragment read(ConfigText text, Reading reading) {
        Fragment fragment = new Fragment();
        List<Entry> documents = YamlDocuments.of(text);
        if (documents.isEmpty()) {
            return fragment;
        }
        // Lustre imports a block as often as it stands, and sites append one command's output to another's.
        Map<String, Entry> blocks = new LinkedHashMap<>();
        documents.stream()
                .flatMap(document -> document.children().stream())
                .forEach(block -> blocks.merge(Keys.normalize(block.key()), block, Entry::joinedWith));
        Section top = new Section(documents.getFirst(), List.copyOf(blocks.values())).restrictTo(BLOCKS);

        fragment.nis.addAll(new NetBlock(reading).read(top.items("net")));
        fragment.nis.addAll(Ip2netsBlock.read(top.items("ip2nets"), reading));
        fragment.routes.addAll(RouteBlock.read(top.items("route"), reading));
        fragment.peers.addAll(PeerBlock.read(top.items("peer"), reading));
        RoutingBlocks routing = new RoutingBlocks(top);
        fragment.routing = routing.enabled().orElse(null);
        fragment.buffers.putAll(routing.buffers());
        fragment.global.putAll(GlobalBlock.read(top, reading.warnings()).given());
        top.find("numa")
                .flatMap(block ->
                        Section.of(block, Keys.of("range").accepting("seq_no")).find("range"))
                .ifPresent(
                        range -> fragment.global.put(GlobalKey.NUMA_RANGE, GlobalKey.NUMA_RANGE.read(range.setting())));
        fragment.selection = SelectionKeys.read(top);
        fragment.rules = RuleBlocks.read(top);
        return fragment;
    }
}
