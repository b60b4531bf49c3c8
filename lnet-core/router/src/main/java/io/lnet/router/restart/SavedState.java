package io.lnet.router.restart;

import io.lnet.api.Nid;
import io.lnet.internal.host.RouterPlatform;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files {@code drained} and {@code neighbours}. They are read before the loops have work, and written off the loops,
 * in the order asked. Without a directory nothing is kept.
 */
public final class SavedState {
    public static final int MAX_NEIGHBOURS = 65_536;

    private static final Logger LOG = LoggerFactory.getLogger(SavedState.class);
    private static final String VERSION_LINE = "version 1";
    private static final int MAX_FILE_BYTES = 64 * MAX_NEIGHBOURS;
    private static final String DRAINED = "drained";
    private static final String NEIGHBOURS = "neighbours";

    private final RouterPlatform platform;
    private final @Nullable Path directory;
    private CompletableFuture<Void> lastWrite = CompletableFuture.allOf();

    public SavedState(RouterPlatform platform, @Nullable Path directory) {
        this.platform = platform;
        this.directory = directory;
    }

    /** The file says so by being there, so that damage cannot put a router back into service. */
    public boolean isDrained() {
        return directory != null && Files.exists(directory.resolve(DRAINED));
    }

    public CompletableFuture<Void> saveDrained(boolean drained) {
        return write(DRAINED, drained ? "" : null);
    }

    /** As many as can still be read. */
    public List<Nid> neighbours() {
        if (directory == null) {
            return List.of();
        }
        Path file = directory.resolve(NEIGHBOURS);
        try (InputStream in = Files.newInputStream(file)) {
            return parse(file, new String(in.readNBytes(MAX_FILE_BYTES), StandardCharsets.UTF_8));
        } catch (NoSuchFileException firstStart) {
            return List.of();
        } catch (IOException e) {
            LOG.warn("Cannot read {}, so nodes will notice the router at their next check: {}", file, e.toString());
            return List.of();
        }
    }

    private static List<Nid> parse(Path file, String text) {
        if (text.lines().findFirst().filter(VERSION_LINE::equals).isEmpty()) {
            LOG.warn("{} does not begin with '{}', so it is not used", file, VERSION_LINE);
            return List.of();
        }
        List<String> lines = text.lines().skip(1).limit(MAX_NEIGHBOURS).toList();
        List<Nid> nids = new ArrayList<>();
        for (String line : lines) {
            try {
                nids.add(Nid.parse(line));
            } catch (IllegalArgumentException damaged) {
                LOG.debug("A line of {} is no NID", file, damaged);
            }
        }
        if (nids.size() < lines.size()) {
            LOG.warn("{} lines of {} are damaged, and the rest is used", lines.size() - nids.size(), file);
        }
        return nids;
    }

    public CompletableFuture<Void> saveNeighbours(Collection<Nid> nids) {
        return write(NEIGHBOURS, nids.stream().map(nid -> nid + "\n").collect(Collectors.joining()));
    }

    /** Null deletes the file. A disk may hang, so this does not use the thread that allocates buffers. */
    private CompletableFuture<Void> write(String name, @Nullable String lines) {
        if (directory != null) {
            Path file = directory.resolve(name);
            lastWrite = lastWrite
                    .exceptionally(reported -> null)
                    .thenRunAsync(() -> replace(file, lines), platform::runApart);
        }
        return lastWrite;
    }

    private static void replace(Path file, @Nullable String lines) {
        try {
            if (lines == null) {
                Files.deleteIfExists(file);
                return;
            }
            Path partial = file.resolveSibling(file.getFileName() + ".partial");
            Files.createDirectories(file.getParent());
            Files.writeString(
                    partial,
                    VERSION_LINE + "\n" + lines,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.DSYNC);
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            LOG.warn("Cannot write {}: {}", file, e.toString());
            throw new UncheckedIOException("cannot write " + file + ": " + e, e);
        }
    }
}
