package io.lnet.simulation;

import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.NiTunables;
import io.lnet.api.message.Header;
import io.lnet.internal.config.BufferCounts;
import io.lnet.internal.config.RouterConfig;
import io.lnet.iwarp.IwarpSettings;
import io.lnet.testkit.sim.Dice;

/** Picks settings. Where faults may lose messages the timeouts are short, so that they pass in few ticks. */
record Tuning(Dice dice, boolean lossless) {
    /** Below 8 buffers a pool never has plenty, so every message meets its thresholds. */
    private static final int[] FEW = {1, 2, 3, 16};

    RouterConfig settings() {
        RouterConfig config = RouterConfig.of()
                .with(GlobalKey.DISCOVERY, dice.oneIn(4) ? 0 : 1)
                .with(GlobalKey.RETRY_COUNT, dice.between(0, 3))
                .with(GlobalKey.HEALTH_SENSITIVITY, dice.among(0, 100, 100, 250, 500, 1000))
                .with(GlobalKey.ALIVE_ROUTER_CHECK_INTERVAL, dice.among(3, 10, 60))
                .with(GlobalKey.AVOID_ASYM_ROUTER_FAILURE, dice.oneIn(4) ? 0 : 1);
        return lossless
                ? config
                : config.with(GlobalKey.TRANSACTION_TIMEOUT, dice.between(4, 10))
                        .with(GlobalKey.MAX_RECOVERY_PING_INTERVAL, dice.between(1, 4))
                        .with(GlobalKey.CHECK_ROUTERS_BEFORE_USE, dice.oneIn(6) ? 1 : 0)
                        .with(GlobalKey.LND_GRACE_PERIOD, dice.between(1, 3));
    }

    BufferCounts scarceBuffers() {
        return new BufferCounts(dice.among(FEW), dice.among(FEW), dice.among(FEW));
    }

    NiConfig ni(Nid nid) {
        int peerCredits = dice.among(1, 2, 8, 8, 8, 16, 32);
        NiConfig config = NiConfig.of(nid)
                .withTunables(new NiTunables(
                        dice.oneIn(4) ? 0 : 180, peerCredits, dice.among(0, 0, 1, 4), dice.among(2, 16, 256, 256)));
        config = with(config, "timeout", lossless ? 50 : dice.among(0, 2, 3, 5));
        config = with(config, "conns_per_peer", dice.oneIn(6) ? 2 : 1);
        config = with(config, "keepalive", dice.among(0, 2, 30, 30, 100));
        if (nid.net().type() == NetType.TCP) {
            config = with(config, "zc_min_payload", dice.among(1, 1024, 16_384, Header.MTU + 1));
            config = with(config, "min_bulk", dice.among(0, 1024, 1024, 100_000));
            config = with(config, "min_reconnectms", dice.among(10, 100, 1000));
            return with(config, "max_reconnectms", 2000);
        }
        config = with(config, "peercredits_hiw", dice.between(0, peerCredits));
        config = with(config, "concurrent_sends", dice.among(0, 0, 1, 64));
        config = with(config, "cksum", dice.oneIn(8) ? 1 : 0);
        return config.withLndTunable("connect_failure_blame", dice.oneIn(6) ? "local" : "refined")
                .withLndTunable("provider", "iwarp");
    }

    IwarpSettings iwarp() {
        return new IwarpSettings(
                dice.oneIn(8), dice.between(1, 2), dice.oneIn(6) ? 1400 : IwarpSettings.MAX_SEGMENT_BYTES);
    }

    private static NiConfig with(NiConfig config, String key, int value) {
        return config.withLndTunable(key, Integer.toString(value));
    }
}
