package io.lnet.config.startup;

import io.lnet.api.config.ConfigException;
import io.lnet.config.LustreFormat;
import io.lnet.config.model.InstalledLnds;
import io.lnet.internal.config.ConfigFormat;
import io.lnet.internal.config.ParsedConfig;
import io.lnet.internal.config.RouterConfig;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes the format, and the configuration on which the router starts. The framework properties {@code lnet.config},
 * {@code lnet.config.2} and so on name its files; failing them, Configuration Admin's {@code files} does.
 */
@Component(
        service = {},
        configurationPid = "io.lnet.config")
public final class ConfigPublisher {
    private static final String FILE_PROPERTY = "lnet.config";
    private static final Logger LOG = LoggerFactory.getLogger(ConfigPublisher.class);

    private final List<ServiceRegistration<?>> registrations = new ArrayList<>();

    @Activate
    void activate(BundleContext context, Map<String, Object> settings) {
        List<String> files = filesOf(context, settings);
        LustreFormat format = new LustreFormat(files, () -> installedLnds(context));
        registrations.add(context.registerService(ConfigFormat.class, format, null));
        if (files.isEmpty()) {
            return;
        }
        try {
            ParsedConfig parsed = format.load(files);
            parsed.warnings().forEach(warning -> LOG.warn("{}", warning));
            registrations.add(context.registerService(RouterConfig.class, parsed.config(), null));
        } catch (ConfigException e) {
            StartupFailure.report(context, String.valueOf(e.getMessage()));
        }
    }

    /** Without this, any configuration of the PID would restart the router, even one that the properties overrule. */
    @Modified
    void modified(BundleContext context, Map<String, Object> settings) {
        if (context.getProperty(FILE_PROPERTY) == null) {
            deactivate();
            activate(context, settings);
        }
    }

    @Deactivate
    void deactivate() {
        registrations.reversed().forEach(ServiceRegistration::unregister);
        registrations.clear();
    }

    /** At a first start, Karaf has not yet installed what is in its deploy folder. */
    private static InstalledLnds installedLnds(BundleContext context) {
        InstalledLnds lnds = new InstalledLnds();
        String karafBase = context.getProperty("karaf.base");
        if (karafBase != null) {
            lnds.addJarsIn(Path.of(karafBase, "deploy"));
        }
        // An LND that runs prevails over one that cannot, and the later over the earlier.
        Map<Boolean, List<Bundle>> byActive = Stream.of(context.getBundles())
                .sorted()
                .collect(Collectors.partitioningBy(bundle -> bundle.getState() == Bundle.ACTIVE));
        for (Bundle bundle :
                new TreeMap<>(byActive).values().stream().flatMap(List::stream).toList()) {
            try {
                lnds.add(bundle::getEntry);
            } catch (IllegalStateException uninstalled) {
                LOG.debug("{} has just gone", bundle, uninstalled);
            }
        }
        return lnds;
    }

    private static List<String> filesOf(BundleContext context, Map<String, Object> settings) {
        List<String> files = new ArrayList<>();
        for (String file = context.getProperty(FILE_PROPERTY);
                file != null;
                file = context.getProperty(FILE_PROPERTY + "." + (files.size() + 1))) {
            files.add(file);
        }
        if (!files.isEmpty()) {
            return files;
        }
        Object given = settings.getOrDefault("files", "");
        Stream<?> names = switch (given) {
            case Object[] array -> Stream.of(array);
            case Collection<?> collection -> collection.stream();
            default -> Stream.of(given.toString().split(","));
        };
        return names.map(name -> name.toString().strip())
                .filter(name -> !name.isEmpty())
                .toList();
    }
}
