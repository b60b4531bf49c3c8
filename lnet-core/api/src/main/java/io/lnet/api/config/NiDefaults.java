package io.lnet.api.config;

import java.util.List;

/** What an LND's module options give each of its NIs, unless that says otherwise. */
public record NiDefaults(NiTunables tunables, List<Setting> lndTunables) {
    public static final NiDefaults NONE = new NiDefaults(NiTunables.DEFAULT, List.of());

    public NiDefaults {
        lndTunables = List.copyOf(lndTunables);
    }
}
