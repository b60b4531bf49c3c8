package io.lnet.internal.config;

import io.lnet.api.config.NiTunables;
import io.lnet.api.config.Setting;
import java.util.List;

/** What an LND's module options give each of its NIs, unless that says otherwise. */
public record NiDefaults(NiTunables tunables, List<Setting> lndTunables) {
    public static final NiDefaults NONE = new NiDefaults(NiTunables.DEFAULT, List.of());

    public NiDefaults {
        lndTunables = List.copyOf(lndTunables);
    }
}
