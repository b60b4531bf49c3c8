package io.lnet.reload;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.SynchronousBundleListener;

/** Notes what SIGKILL would leave in a directory after each change to the jar store, and at each event of a bundle. */
final class Snapshots extends Disk implements SynchronousBundleListener {
    final List<Snapshot> taken = new ArrayList<>();

    private final Path base;

    record Snapshot(String step, Map<Path, byte[]> files) {
        void restoreTo(Path base) throws IOException {
            try (Stream<Path> all = Files.walk(base)) {
                for (Path file : all.skip(1).toList().reversed()) {
                    Files.delete(file);
                }
            }
            for (Map.Entry<Path, byte[]> file : files.entrySet()) {
                Files.createDirectories(file.getKey().getParent());
                Files.write(file.getKey(), file.getValue());
            }
        }
    }

    Snapshots(Path base) {
        this.base = base;
    }

    @Override
    Path createUnique(Path directory, String prefix, String suffix) throws IOException {
        Path file = super.createUnique(directory, prefix, suffix);
        take("creating " + file);
        return file;
    }

    @Override
    void write(Path file, InputStream content) throws IOException {
        byte[] bytes = content.readAllBytes();
        if (bytes.length > 0) {
            super.write(file, new ByteArrayInputStream(bytes, 0, bytes.length / 2));
            take("writing half of " + file);
        }
        super.write(file, new ByteArrayInputStream(bytes));
        take("writing " + file);
    }

    @Override
    void move(Path from, Path to, CopyOption how) throws IOException {
        super.move(from, to, how);
        take("moving " + from);
    }

    @Override
    void delete(Path file) throws IOException {
        if (Files.exists(file)) {
            super.delete(file);
            take("deleting " + file);
        }
    }

    @Override
    public void bundleChanged(BundleEvent event) {
        if (List.of(BundleEvent.INSTALLED, BundleEvent.STARTED, BundleEvent.STOPPED, BundleEvent.UNINSTALLED)
                .contains(event.getType())) {
            take("event " + event.getType() + " of " + event.getBundle());
        }
    }

    private void take(String step) {
        Map<Path, byte[]> files = new HashMap<>();
        try (Stream<Path> all = Files.walk(base)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                files.put(file, Files.readAllBytes(file));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        taken.add(new Snapshot(step, files));
    }
}
