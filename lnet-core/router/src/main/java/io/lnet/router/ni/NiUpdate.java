package io.lnet.router.ni;

import io.lnet.api.Nid;
import io.lnet.api.config.ConfigException;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.Setting;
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
    /** Working NIs as they are now spelt, by which their interfaces cannot be found. */
    private final List<NiSlot> misnamed = new ArrayList<>();

    private final List<Runnable> retunes = new ArrayList<>();

    NiUpdate(List<NiSlot> running, List<NiConfig> wanted, Function<NiConfig, NiSlot> newSlot) {
        removed = new ArrayList<>(running);
        for (NiConfig config : wanted) {
            NiSlot fresh = newSlot.apply(config);
            if (slots.stream().anyMatch(slot -> isSameNi(slot, fresh))) {
                throw duplicate(config);
            }
            Optional<NiSlot> kept =
                    removed.stream().filter(slot -> isSameNi(slot, fresh)).findFirst();
            if (kept.isPresent()) {
                removed.remove(kept.get());
                prepareRetune(kept.get(), config);
                if (kept.get().works() && !fresh.hasDevice()) {
                    misnamed.add(fresh);
                }
            } else {
                added.add(fresh);
            }
            slots.add(kept.orElse(fresh));
        }
        removed.forEach(
                slot -> Optional.ofNullable(slot.started()).ifPresent(started -> started.requireDriver(slot.config())));
    }

    static ConfigException duplicate(NiConfig config) {
        return new ConfigException(config.origin(), "local NI(s)", config.label() + " is an NI already");
    }

    /** Once the new NIs have been tried. A mistyped interface must not cost the NI that was meant. */
    void refuseLosses() {
        if (!misnamed.isEmpty()) {
            throw loss(
                    misnamed.getFirst(),
                    misnamed.getFirst(),
                    misnamed.getFirst().missingDevice());
        }
        Optional<NiSlot> working = removed.stream().filter(NiSlot::works).findFirst();
        Optional<NiSlot> idle = added.stream().filter(slot -> !slot.works()).findFirst();
        if (working.isPresent() && idle.isPresent()) {
            throw loss(working.get(), idle.get(), idle.get().reason());
        }
    }

    private static ConfigException loss(NiSlot working, NiSlot idle, String reason) {
        return new ConfigException(
                idle.config().origin(),
                "local NI(s)",
                "nothing was changed, because " + working.config().label() + " works and would be given up for "
                        + idle.config().label() + ", which does not: " + reason
                        + " ('config apply --allow-pending' does it all the same)");
    }

    void retune() {
        retunes.forEach(Runnable::run);
    }

    /** An NI stays the same one whether a file names its interface or its address. */
    static boolean isSameNi(NiSlot one, NiSlot other) {
        Optional<Nid> nid = one.currentNid();
        return one.config().label().equals(other.config().label())
                || (nid.isPresent() && nid.equals(other.currentNid()));
    }

    private void prepareRetune(NiSlot slot, NiConfig config) {
        NiConfig before = slot.config();
        if (!before.tunables().equals(config.tunables()) || !lndTunables(before).equals(lndTunables(config))) {
            Optional.ofNullable(slot.started()).ifPresent(started -> retunes.add(started.prepareRetune(config)));
        }
        retunes.add(() -> slot.reconfigure(config));
    }

    private static Map<String, String> lndTunables(NiConfig config) {
        return config.lndTunables().stream().collect(Collectors.toMap(Setting::key, Setting::value, (a, b) -> b));
    }
}
