package io.lnet.reload;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files that make a reload last.
 *
 * <ul>
 *   <li>{@code installed/} has the jar of each reloaded bundle, which is its location. The location's fragment is its
 *       origin: the Maven URL by which a feature names the LND. A file beside it marks a reload that is on trial.
 *   <li>{@code repository/} has the same jar under the origin's coordinates. Karaf looks there first, so its features
 *       service finds the new LND where it expects the old.
 *   <li>{@code undeployed/} has the jars that Karaf would otherwise install again from its deploy folder.
 * </ul>
 */
final class JarStore {
    private static final Logger LOG = LoggerFactory.getLogger(JarStore.class);
    private static final Pattern MAVEN_URL = Pattern.compile("mvn:(\\w[\\w.-]*)/(\\w[\\w.-]*)/(\\w[\\w.-]*)(?:/jar)?");
    private static final String TRIAL = ".trial";

    private final Path root;
    private final Path installed;
    private final @Nullable Path deployFolder;
    private final Disk disk;

    JarStore(Path root, @Nullable Path deployFolder, Disk disk) {
        this.disk = disk;
        this.root = root.toAbsolutePath();
        installed = this.root.resolve("installed");
        this.deployFolder = deployFolder;
    }

    static boolean isFromMaven(@Nullable String url) {
        return url != null && MAVEN_URL.matcher(url).matches();
    }

    /** Karaf notes in this header where it took an update from. */
    static boolean wasUpdatedFromMaven(Bundle bundle) {
        return isFromMaven(bundle.getHeaders("").get(Constants.BUNDLE_UPDATELOCATION));
    }

    /** Returns the location to install it under. */
    String addOnTrial(LndJar jar, @Nullable String origin) throws IOException {
        Path file = disk.createUnique(installed, "lnd-", ".jar");
        try {
            disk.write(trialMark(file), InputStream.nullInputStream());
            disk.write(file, jar.open());
        } catch (IOException e) {
            delete(file);
            throw e;
        }
        return file.toUri() + (origin == null ? "" : "#" + origin);
    }

    boolean holds(String location) {
        return location.startsWith(installed.resolve("lnd-").toUri().toString());
    }

    boolean isOnTrial(String location) {
        return holds(location) && Files.exists(trialMark(fileOf(location)));
    }

    void endTrial(String location) throws IOException {
        disk.delete(trialMark(fileOf(location)));
    }

    void remove(String location) throws IOException {
        if (holds(location)) {
            delete(fileOf(location));
        }
    }

    void keepOnly(List<String> locations) throws IOException {
        List<Path> used =
                locations.stream().filter(this::holds).map(JarStore::fileOf).toList();
        for (Path file : filesIn(installed)) {
            if (!used.contains(file)) {
                disk.delete(file);
            }
        }
    }

    /** Null for a bundle that no feature can have installed. */
    @Nullable
    String originOf(Bundle bundle) {
        if (wasUpdatedFromMaven(bundle)) {
            return bundle.getHeaders("").get(Constants.BUNDLE_UPDATELOCATION);
        }
        String location = bundle.getLocation();
        String origin = holds(location) ? location.substring(location.indexOf('#') + 1) : location;
        return isFromMaven(origin) ? origin : null;
    }

    /** Makes the Maven URL yield this jar. */
    void standIn(LndJar jar, @Nullable String origin) throws IOException {
        Matcher url = MAVEN_URL.matcher(String.valueOf(origin));
        if (!url.matches()) {
            return;
        }
        Path directory = root.resolve("repository").resolve(url.group(1).replace('.', '/'), url.group(2), url.group(3));
        Path partial = directory.resolve("partial");
        disk.write(partial, jar.open());
        disk.move(
                partial, directory.resolve(url.group(2) + "-" + url.group(3) + ".jar"), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Moves the bundles of that name out of the deploy folder. */
    void undeploy(String symbolicName) throws IOException {
        for (Path file : deployFolder == null ? List.<Path>of() : filesIn(deployFolder)) {
            if (symbolicName.equals(symbolicNameOf(file))) {
                Path aside = root.resolve("undeployed").resolve(file.getFileName());
                disk.move(file, aside, StandardCopyOption.REPLACE_EXISTING);
                LOG.info("Moved {} to {}, since a reload has replaced it", file, aside);
            }
        }
    }

    private static @Nullable String symbolicNameOf(Path file) {
        try (JarFile jar = new JarFile(file.toFile(), false)) {
            return LndJar.symbolicNameOf(jar);
        } catch (IOException noJar) {
            return null;
        }
    }

    private static List<Path> filesIn(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    private void delete(Path file) throws IOException {
        disk.delete(file);
        disk.delete(trialMark(file));
    }

    private static Path fileOf(String location) {
        return Path.of(URI.create(location.replaceFirst("#.*", "")));
    }

    private static Path trialMark(Path file) {
        return file.resolveSibling(file.getFileName() + TRIAL);
    }
}
