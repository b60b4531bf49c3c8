package io.lnet.config.model;

import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.Setting;
import io.lnet.api.lnd.tunables.Tunable;
import io.lnet.api.lnd.tunables.TunableTable;
import io.lnet.config.text.Keys;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks tunables against what their LND declares. Without a declaration, anything passes that is no misspelling. */
public final class LndKeys {
    static final Keys COMMON = Keys.of("peer_timeout", "peer_credits", "peer_buffer_credits", "credits");

    /** It stands among the LND's tunables, on any net, but the router reads it. */
    static final GlobalKey SKIP_ROUTE_SETUP = GlobalKey.SKIP_MR_ROUTE_SETUP;

    private final @Nullable TunableTable table;
    private final Keys keys;

    public LndKeys(@Nullable TunableTable table) {
        this.table = table;
        this.keys = table == null
                ? Keys.of()
                : Keys.of(table.tunables().stream().map(Tunable::key).sorted().toArray(String[]::new))
                        .accepting(table.kernelOnly().stream().sorted().toArray(String[]::new));
    }

    /** Refuses a misspelt key. Any other that the LND lacks may belong to a later one. */
    public boolean isUnknown(Setting setting) {
        if (COMMON.contains(setting.key())
                || setting.key().equals(SKIP_ROUTE_SETUP.key())
                || keys.contains(setting.key())) {
            return false;
        }
        COMMON.refuseMisspelt(setting);
        keys.refuseMisspelt(setting);
        return table != null;
    }

    boolean isKernelOnly(String key) {
        return table != null && table.kernelOnly().contains(key);
    }

    boolean takesMinusOne(String key) {
        return find(key).filter(Tunable::takesMinusOne).isPresent();
    }

    void checkValue(Setting setting) {
        find(setting.key()).ifPresent(tunable -> tunable.read(setting));
    }

    private Optional<Tunable> find(String key) {
        return table == null ? Optional.empty() : table.find(key);
    }
}
