package io.lnet.config;

import io.lnet.api.config.NiConfig;
import io.lnet.api.config.Origin;
import io.lnet.api.lnd.tunables.TunableTable;
import io.lnet.config.model.Assembly;
import io.lnet.config.model.Deletion;
import io.lnet.config.model.Fragment;
import io.lnet.config.model.HostAddress;
import io.lnet.config.model.HostCheck;
import io.lnet.config.model.InstalledLnds;
import io.lnet.config.model.Reading;
import io.lnet.config.modprobe.ModuleDialect;
import io.lnet.config.text.ConfigText;
import io.lnet.config.text.Warnings;
import io.lnet.config.yaml.BackupWriter;
import io.lnet.internal.config.ConfigChange;
import io.lnet.internal.config.ConfigFormat;
import io.lnet.internal.config.ConfigSource;
import io.lnet.internal.config.ParsedConfig;
import io.lnet.internal.config.RouterConfig;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Lustre's configuration files. It needs no container.
 *
 * @param sys a directory that is laid out like {@code /sys}
 * @param installed asked for each reading, since LNDs come and go
 */
public record LustreFormat(
        List<String> startupFiles, Supplier<List<HostAddress>> host, Path sys, Supplier<InstalledLnds> installed)
        implements ConfigFormat {
    public LustreFormat {
        startupFiles = List.copyOf(startupFiles);
    }

    public LustreFormat() {
        this(List.of(), InstalledLnds::outsideAContainer);
    }

    /** On this host. */
    public LustreFormat(List<String> startupFiles, Supplier<InstalledLnds> installed) {
        this(startupFiles, HostAddress::ofThisHost, Path.of("/sys"), installed);
    }

    @Override
    public ConfigSource read(String file) {
        return new ConfigSource(file, ConfigText.read(file).text());
    }

    @Override
    public ConfigSource decode(String name, byte[] bytes) {
        return new ConfigSource(name, ConfigText.decode(bytes));
    }

    @Override
    public List<TunableTable> lnds() {
        return installed.get().tables();
    }

    /** Reads and combines files of this host. */
    public ParsedConfig load(List<String> files) {
        return parse(files.stream().map(this::read).toList());
    }

    @Override
    public ParsedConfig parse(List<ConfigSource> sources) {
        Map<Dialect, List<ConfigText>> byDialect = sources.stream()
                .map(LustreFormat::textOf)
                .collect(Collectors.groupingBy(Dialect::of, () -> new EnumMap<>(Dialect.class), Collectors.toList()));
        Reading reading = new Reading(host, sys, installed.get());
        Warnings warnings = reading.warnings();
        Assembly assembly = new Assembly(reading::host, warnings);
        byDialect.forEach((dialect, texts) -> {
            if (dialect == Dialect.MODULE_OPTIONS) {
                assembly.add(ModuleDialect.read(texts, reading));
            } else {
                texts.forEach(text -> assembly.add(dialect.read(text, reading)));
            }
        });
        RouterConfig config = assembly.build();

        Origin files = new Origin(sources.stream().map(ConfigSource::name).collect(Collectors.joining(", ")), 0);
        long nets = config.nis().stream().map(NiConfig::net).distinct().count();
        if (nets == 0) {
            warnings.add(files, "net", "no NI is configured, so no node can reach this one");
        } else if (nets > 1 && !config.routing() && !assembly.setsRouting()) {
            warnings.add(
                    files,
                    "routing",
                    "not set, so nothing is forwarded; add "
                            + (byDialect.containsKey(Dialect.YAML) ? "'routing: {enable: 1}'" : "forwarding=enabled"));
        }
        for (NiConfig ni : config.nis()) {
            if (reading.lnds().tableOf(ni.net().type()) == null) {
                warnings.add(ni.origin(), ni.net().toString(), "stays pending: no LND for it is installed");
            }
        }
        reading.lnds().warnOfFaults(files, warnings);
        return new ParsedConfig(config, warnings.lines());
    }

    @Override
    public ConfigChange addition(ConfigSource source) {
        Reading reading = new Reading(host, sys, installed.get());
        Fragment fragment = fragmentOf(source, reading);
        List<HostAddress> addresses =
                fragment.siteRoutes.isEmpty() && fragment.routes.isEmpty() ? List.of() : reading.host();
        return new ConfigChange(
                config -> new Assembly(() -> addresses, reading.warnings())
                        .add(config)
                        .add(fragment)
                        .build(),
                reading.warnings()::lines);
    }

    @Override
    public ConfigChange deletion(ConfigSource source) {
        return new ConfigChange(
                new Deletion(fragmentOf(source, new Reading(host, sys, installed.get())), new Origin(source.name(), 0)),
                List::of);
    }

    @Override
    public List<String> absentFromHost(RouterConfig config) {
        return new HostCheck(host.get()).warnings(config.nis());
    }

    @Override
    public String write(RouterConfig config) {
        return BackupWriter.write(config);
    }

    private static Fragment fragmentOf(ConfigSource source, Reading reading) {
        ConfigText text = textOf(source);
        return Dialect.of(text).read(text, reading);
    }

    private static ConfigText textOf(ConfigSource source) {
        if (source.text().length() > ConfigText.maxBytes() + 1) {
            throw ConfigText.tooLarge(source.name());
        }
        return new ConfigText(source.name(), source.text());
    }
}
