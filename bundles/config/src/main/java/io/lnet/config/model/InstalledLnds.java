package io.lnet.config.model;

import io.lnet.api.NetType;
import io.lnet.api.config.Origin;
import io.lnet.api.lnd.tunables.TunableTable;
import io.lnet.config.text.Warnings;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Finds the tunables that the installed LNDs declare. It runs none of their code. For each net type, the last one found holds. */
public final class InstalledLnds {

    private final Map<NetType, TunableTable> tables = new EnumMap<>(NetType.class);
    private final Map<NetType, String> faults = new EnumMap<>(NetType.class);

    /**
     * Those of the class path, and of the instance directory that the system property {@code lnet.data} names. A deployed
     * jar may never run, so it yields to the others. The launcher says when the reloaded ones are about to be given up.
     */
    public static InstalledLnds outsideAContainer() {
        InstalledLnds lnds = new InstalledLnds();
        Optional<Path> instance =
                Optional.ofNullable(System.getProperty("lnet.data")).map(Path::of);
        instance.ifPresent(data -> lnds.addJarsIn(data.resolve("deploy")));
        lnds.add(InstalledLnds.class.getClassLoader()::getResource);
        if (!Boolean.getBoolean("lnet.reloadsExpired")) {
            instance.ifPresent(data -> lnds.addJarsIn(data.resolve("lnds/installed")));
        }
        return lnds;
    }

    /** The function finds a resource by its name. */
    public InstalledLnds add(Function<String, @Nullable URL> resources) {
        for (NetType type : NetType.values()) {
            URL url = resources.apply(TunableTable.resourceOf(type));
            if (url != null) {
                read(type, url.toString(), url::openStream);
            }
        }
        return this;
    }

    /** It passes over files that are no jars, and the jar of a reload that did not finish. */
    public InstalledLnds addJarsIn(Path directory) {
        File[] files = Objects.requireNonNullElse(
                directory.toFile().listFiles(file -> file.isFile() && !new File(file + ".trial").exists()),
                new File[0]);
        Arrays.sort(files, Comparator.comparingLong(File::lastModified));
        for (File file : files) {
            try (ZipFile jar = new ZipFile(file)) {
                for (NetType type : NetType.values()) {
                    ZipEntry entry = jar.getEntry(TunableTable.resourceOf(type));
                    if (entry != null) {
                        read(type, file + "!/" + entry.getName(), () -> jar.getInputStream(entry));
                    }
                }
            } catch (IOException expected) {
                // Whoever installs it reports that.
            }
        }
        return this;
    }

    private void read(NetType type, String name, Callable<InputStream> source) {
        try (InputStream in = source.call()) {
            tables.put(type, TunableTable.read(type, name, in));
        } catch (Exception e) {
            faults.put(type, String.valueOf(e.getMessage()));
        }
    }

    public List<TunableTable> tables() {
        return List.copyOf(tables.values());
    }

    public @Nullable TunableTable tableOf(@Nullable NetType type) {
        return type == null ? null : tables.get(type);
    }

    /** A broken declaration keeps its own LND from starting, but no other. */
    public void warnOfFaults(Origin files, Warnings warnings) {
        faults.forEach((type, fault) -> warnings.add(files, type + " LND", "its tunables cannot be read: " + fault));
    }
}
