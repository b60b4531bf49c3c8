package io.lnet.config.yaml;

import io.lnet.api.NetId;
import io.lnet.api.NumberList;
import io.lnet.api.config.Setting;
import io.lnet.config.model.LndKeys;
import io.lnet.config.model.Reading;
import io.lnet.config.model.Tunables;
import io.lnet.config.text.Keys;
import io.lnet.config.text.Warnings;
import java.util.ArrayList;
import java.util.List;

/** The {@code tunables}, {@code lnd tunables} and {@code CPT} of a net or an NI. */
final class TunablesBlocks {
    private static final int MAX_KEYS = 128;

    private TunablesBlocks() {}

    static Tunables read(NetId net, Section owner, Reading reading) {
        // Without its quotes, Lustre's "[0,1]" is a list to YAML.
        List<Integer> partitions = owner.find("CPT").stream()
                .flatMap(entry -> entry.items().stream())
                .flatMap(item -> item.parse(NumberList::parse).stream())
                .distinct()
                .sorted()
                .toList();
        owner.find("CPT").filter(entry -> partitions.isEmpty()).ifPresent(entry -> {
            throw entry.refuse("the list is empty; leave the key out to use every partition");
        });
        return settingsOf(reading.lnd(net.type()), owner, reading.warnings()).on(partitions);
    }

    private static Tunables settingsOf(LndKeys lnd, Section owner, Warnings warnings) {
        List<Entry> entries = new ArrayList<>(owner.children("tunables"));
        entries.addAll(owner.children("lnd tunables"));
        if (entries.isEmpty()) {
            return Tunables.NONE;
        }
        if (entries.size() > MAX_KEYS) {
            throw entries.get(MAX_KEYS).refuse("more than the limit of " + MAX_KEYS + " tunables");
        }
        List<Setting> settings = new ArrayList<>();
        for (Entry entry : new Section(entries.getFirst(), entries).entries()) {
            Setting setting =
                    new Setting(Keys.normalize(entry.key()), entry.setting().value(), entry.origin());
            if (lnd.isUnknown(setting)) {
                warnings.add(entry.origin(), entry.key(), "the installed LND does not know it, and refuses it");
            }
            settings.add(setting);
        }
        return Tunables.of(lnd, settings, warnings);
    }
}
