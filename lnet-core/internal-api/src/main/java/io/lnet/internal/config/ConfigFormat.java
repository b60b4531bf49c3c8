package io.lnet.internal.config;

import io.lnet.api.lnd.tunables.TunableTable;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Reads and writes Lustre's configuration files: lnet.conf, module options and lnet_routes.conf, told apart by content.
 * Any thread but a loop may call. Text that cannot be used draws a {@link ConfigException}.
 */
@ProviderType
public interface ConfigFormat {
    /** Reads a file from this host, within the limits and in any encoding that {@link #parse} allows. */
    ConfigSource read(String file);

    /** The same for bytes that were read elsewhere. */
    ConfigSource decode(String name, byte[] bytes);

    /** What each installed LND declares. */
    List<TunableTable> lnds();

    /** Combines texts into a whole configuration, as a kernel node combines its files. */
    ParsedConfig parse(List<ConfigSource> sources);

    /**
     * Reads a fragment, such as a lone route, to add. It replaces an NI, route or peer that is there already, and changes
     * only the settings that it names.
     */
    ConfigChange addition(ConfigSource fragment);

    /** Reads a fragment whose NIs, routes, peers and rules are to go. One that is not there is refused. */
    ConfigChange deletion(ConfigSource fragment);

    /** A warning for each NI whose interface or address this host lacks, with what may have been meant. */
    List<String> absentFromHost(RouterConfig config);

    /** The YAML of {@code lnetctl export --backup}. Parsing it gives the same configuration, and so the same text. */
    String write(RouterConfig config);

    /** The files that the router was started with, in order; empty if a program gave it its configuration. */
    List<String> startupFiles();
}
