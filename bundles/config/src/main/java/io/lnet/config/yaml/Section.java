package io.lnet.config.yaml;

import io.lnet.config.text.Keys;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The keys of one block, each at most once, found whatever their letter case. */
final class Section {
    private final Entry parent;
    private final Map<String, Entry> entries = new LinkedHashMap<>();

    Section(Entry parent, List<Entry> children) {
        this.parent = parent;
        for (Entry child : children) {
            Entry first = entries.putIfAbsent(Keys.normalize(child.key()), child);
            if (first != null) {
                throw child.refuse("duplicate key; it is already set on line "
                        + first.origin().line());
            }
        }
    }

    /** A block that may hold any key. */
    static Section of(Entry parent) {
        return new Section(parent, parent.children());
    }

    /** A block that may hold only these keys. */
    static Section of(Entry parent, Keys keys) {
        return of(parent).restrictTo(keys);
    }

    Section restrictTo(Keys keys) {
        entries.values().forEach(entry -> keys.check(entry.key(), entry.origin()));
        return this;
    }

    Collection<Entry> entries() {
        return entries.values();
    }

    /** The entry under any of the names of one key. */
    Optional<Entry> find(String... names) {
        Entry found = null;
        for (String name : names) {
            Entry entry = entries.get(Keys.normalize(name));
            if (entry == null) {
                continue;
            }
            if (found != null) {
                throw entry.refuse("duplicate key; it means the same as '" + found.key() + "' on line "
                        + found.origin().line());
            }
            found = entry;
        }
        return Optional.ofNullable(found);
    }

    Entry require(String... names) {
        return find(names).orElseThrow(() -> parent.refuse("'" + names[0] + "' is missing"));
    }

    /** The items of a list that may be absent. */
    List<Entry> items(String name) {
        return find(name).map(Entry::items).orElse(List.of());
    }

    /** The keys of a block that may be absent. */
    List<Entry> children(String name) {
        return find(name).map(entry -> List.copyOf(of(entry).entries())).orElse(List.of());
    }
}
