package io.lnet.router.ni;

import io.lnet.api.Nid;
import io.lnet.api.config.ConfigException;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.Setting;
import io.lnet.api.lnd.NiDriver;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The difference between the running NIs and a new list of them. Making one checks it and changes nothing. */
final class NiUpdate {
    /** In the new order. */
    final List<NiSlot> slots = new ArrayList<>();

    final List<NiSlot> added = new ArrayList<>();
    final List<NiSlot> removed;
    private final List<Runnable> retunes = new ArrayList<>();

    NiUpdate(List<NiSlot> running, List<NiConfig> wanted, Function<NiConfig, NiSlot> newSlot) {
        removed = new ArrayList<>(running);
        for (NiConfig config : wanted) {
            NiSlot fresh = newSlot.apply(config);
            if (slots.stream().anyMatch(slot -> isSameNi(slot, fresh))) {
                throw new ConfigException(config.origin(), "local NI(s)", config.label() + " is an NI already");
            }
            Optional<NiSlot> kept =
                    removed.stream().filter(slot -> isSameNi(slot, fresh)).findFirst();
            if (kept.isPresent()) {
                removed.remove(kept.get());
                prepareRetune(kept.get(), config);
            } else {
                added.add(fresh);
            }
            slots.add(kept.orElse(fresh));
        }
        removed.forEach(slot -> liveDriver(slot, slot.config()));
    }

    void retune() {
        retunes.forEach(Runnable::run);
    }

    /** An NI stays the same one whether a file names its interface or its address. */
    private static boolean isSameNi(NiSlot one, NiSlot other) {
        Optional<Nid> nid = one.currentNid();
        return one.config().label().equals(other.config().label())
                || (nid.isPresent() && nid.equals(other.currentNid()));
    }

    private void prepareRetune(NiSlot slot, NiConfig config) {
        NiConfig before = slot.config();
        if (!before.tunables().equals(config.tunables()) || !lndTunables(before).equals(lndTunables(config))) {
            liveDriver(slot, config).ifPresent(driver -> retunes.add(driver.prepareRetune(NiSlot.forLnd(config))));
        }
        retunes.add(() -> slot.reconfigure(config));
    }

    private static Optional<NiDriver> liveDriver(NiSlot slot, NiConfig blamed) {
        StartedNi started = slot.started();
        if (started != null && started.custody().live() == null) {
            throw new ConfigException(
                    blamed.origin(), "local NI(s)", "the LND of " + blamed.label() + " is being replaced; try again");
        }
        return Optional.ofNullable(started == null ? null : started.custody().live());
    }

    private static Map<String, String> lndTunables(NiConfig config) {
        return config.lndTunables().stream().collect(Collectors.toMap(Setting::key, Setting::value, (a, b) -> b));
    }
}
