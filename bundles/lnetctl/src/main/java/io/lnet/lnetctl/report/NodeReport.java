package io.lnet.lnetctl.report;

import static io.lnet.lnetctl.report.Counters.count;

import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.GlobalSettings;
import io.lnet.api.message.HealthStatus;
import io.lnet.internal.admin.Credits;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.admin.RoutingStatus;
import io.lnet.internal.admin.Statistics;
import io.lnet.internal.config.RouterConfig;
import io.lnet.lnetctl.yaml.Block;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The node as a whole: the documents of {@code routing show}, {@code global show} and {@code stats show}. */
public final class NodeReport {
    /** Of 4 KiB each, in a large buffer. */
    static final int LARGE_PAGES = 256;

    private static final List<HealthStatus> FAILURES = List.of(
            HealthStatus.LOCAL_INTERRUPT,
            HealthStatus.LOCAL_DROPPED,
            HealthStatus.LOCAL_ABORTED,
            HealthStatus.LOCAL_NO_ROUTE,
            HealthStatus.LOCAL_TIMEOUT,
            HealthStatus.LOCAL_ERROR,
            HealthStatus.REMOTE_DROPPED,
            HealthStatus.REMOTE_ERROR,
            HealthStatus.REMOTE_TIMEOUT,
            HealthStatus.NETWORK_TIMEOUT);

    private NodeReport() {}

    public static Block routing(RoutingStatus status) {
        List<Block> items = new ArrayList<>();
        for (RoutingStatus.Pools pools : status.loops()) {
            Block loop = new Block()
                    .put("tiny", pool(0, pools.tiny()))
                    .put("small", pool(1, pools.small()))
                    .put("large", pool(LARGE_PAGES, pools.large()));
            items.add(new Block().put("cpt[" + items.size() + "]", loop));
        }
        items.add(new Block().put("enable", status.enabled() ? 1 : 0));
        Block buffers = Block.of(status.configured().byKey());
        return new Block().put("routing", items).put("buffers", buffers);
    }

    public static Block global(RouterConfig config) {
        return new Block().put("global", settings(config));
    }

    /** Exporters read the name that Lustre 2.15 gives to {@code max_interfaces}. */
    public static Block globalUnderBothNames(RouterConfig config) {
        return new Block()
                .put("global", settings(config).put("max_intf", config.global().get(GlobalKey.MAX_INTERFACES)));
    }

    private static Block settings(RouterConfig config) {
        GlobalSettings settings = config.global();
        Block block = new Block();
        for (GlobalKey key : GlobalKey.values()) {
            if (key == GlobalKey.RESPONSE_TRACKING) {
                // Recovery runs once a second, and a gateway is up or down whatever its health, as in Lustre 2.17.
                block.put("recovery_interval", 1)
                        .put("router_sensitivity", 100)
                        .put("lnd_timeout", settings.lndTimeoutSeconds());
            }
            block.put(key.key(), settings.get(key));
        }
        return block.putIfPresent("policy", config.selection().policy());
    }

    public static Block statistics(Statistics statistics) {
        Block block = new Block()
                .put("msgs_alloc", statistics.messagesInUse())
                .put("msgs_max", statistics.messagesMax())
                .put("rst_alloc", statistics.responsesAwaited())
                .put("errors", statistics.errors())
                .put("send_count", statistics.send().count())
                .put("resend_count", statistics.resends())
                .put("response_timeout_count", statistics.responseTimeouts());
        for (HealthStatus status : FAILURES) {
            block.put(keyOf(status) + "_count", count(statistics.failures(), status));
        }
        Block drops = new Block();
        for (DropReason reason : DropReason.values()) {
            drops.put(keyOf(reason), statistics.drops().getOrDefault(reason, 0L));
        }
        block.put("failed_resends", statistics.failedResends())
                .put("successful_resends", statistics.successfulResends())
                .put("recv_count", statistics.receive().count())
                .put("route_count", statistics.route().count())
                .put("drop_count", statistics.drop().count())
                .put("send_length", statistics.send().length())
                .put("recv_length", statistics.receive().length())
                .put("route_length", statistics.route().length())
                .put("drop_length", statistics.drop().length())
                .put("drop_reasons", drops);
        return new Block().put("statistics", block);
    }

    private static String keyOf(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static Block pool(int pages, Credits credits) {
        return new Block()
                .put("npages", pages)
                .put("nbuffers", credits.max())
                .put("credits", credits.available())
                .put("mincredits", credits.min());
    }
}
