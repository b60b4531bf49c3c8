package io.lnet.config.modprobe;

import io.lnet.api.config.ConfigException;
import io.lnet.api.config.Setting;
import io.lnet.config.modprobe.ModuleWords.Word;
import io.lnet.config.text.ConfigText;
import io.lnet.config.text.Keys;
import io.lnet.config.text.Warnings;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The options of LNet's modules, from modprobe files and kernel command lines. The last value of each holds. */
final class ModuleOptions {
    static final String LNET = "lnet";
    static final String SOCKLND = "ksocklnd";
    static final String O2IBLND = "ko2iblnd";

    private static final String OMNI_PATH_ALIAS = "ko2iblnd_opa";

    private static final Keys COMMANDS =
            Keys.of("options").accepting("alias", "install", "remove", "softdep", "weakdep", "blacklist");

    private final Map<String, Map<String, Setting>> byModule = new HashMap<>();
    private final Warnings warnings;
    private final boolean hasOmniPath;
    private final Keys modules;

    ModuleOptions(Warnings warnings, boolean hasOmniPath, List<String> lndModules) {
        this.modules = Keys.of(LNET).accepting(lndModules.toArray(String[]::new));
        this.hasOmniPath = hasOmniPath;
        this.warnings = warnings;
    }

    /** The options of one module, under their names in lower case. */
    Map<String, Setting> of(String module) {
        return byModule.computeIfAbsent(module, name -> new LinkedHashMap<>());
    }

    void read(ConfigText text) {
        for (List<Word> words : ModuleWords.of(text)) {
            Word first = words.getFirst();
            if (first.text().equalsIgnoreCase("options")) {
                if (words.size() < 2 || words.get(1).text().contains("=")) {
                    throw new ConfigException(
                            first.origin(), first.text(), "the module's name, such as lnet, is missing");
                }
                add(words.get(1), words.subList(2, words.size()));
            } else if (modules.contains(first.text())) {
                add(first, words.subList(1, words.size()));
            } else if (!COMMANDS.contains(first.text()) && words.stream().anyMatch(ModuleOptions::namesItsModule)) {
                words.stream().filter(ModuleOptions::namesItsModule).forEach(this::addDotted);
            } else if (first.text().contains("=")) {
                add(new Word(LNET, first.origin()), words);
            } else {
                COMMANDS.check(first.text(), first.origin());
            }
        }
    }

    /** Lustre's probe script loads the alias on such a host, and modprobe puts an alias's options after the module's. */
    void applyAlias() {
        of(O2IBLND).putAll(of(OMNI_PATH_ALIAS));
    }

    private static boolean namesItsModule(Word word) {
        return word.text().matches("[\\w-]++\\.[\\w-]++=.*");
    }

    private void addDotted(Word word) {
        String[] parts = word.text().split("\\.", 2);
        add(new Word(parts[0], word.origin()), List.of(new Word(parts[1], word.origin())));
    }

    private void add(Word module, List<Word> options) {
        if (!modules.contains(module.text())
                && !(hasOmniPath && Keys.normalize(module.text()).equals(OMNI_PATH_ALIAS))) {
            warnings.add(module.origin(), module.text(), "ignored: " + whyIgnored(module.text()));
            return;
        }
        for (Word option : options) {
            String[] parts = option.text().split("=", 2);
            if (parts.length < 2 || parts[0].isEmpty()) {
                throw new ConfigException(
                        option.origin(),
                        option.text(),
                        "expected name=value, with quotes round a value that has spaces");
            }
            String key = Keys.normalize(parts[0]);
            of(Keys.normalize(module.text())).put(key, new Setting(key, parts[1].strip(), option.origin()));
        }
    }

    private String whyIgnored(String module) {
        if (Keys.normalize(module).equals(OMNI_PATH_ALIAS)) {
            return "this host has no Omni-Path adapter";
        }
        if (Keys.normalize(module).startsWith(O2IBLND + "_")) {
            return "the options of an alias do not apply; to use them, give them to " + O2IBLND;
        }
        return "not a module of this router"
                + modules.nearest(module)
                        .map(name -> "; did you mean '" + name + "'?")
                        .orElse("");
    }
}
