package io.lnet.lnetctl.client;

import io.lnet.api.InputLimit;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads and replaces files with this process's rights. An exception's message names the file and the cause. */
public final class LocalFiles {
    private LocalFiles() {}

    public static byte[] read(String file, InputStream standardInput) throws IOException {
        try {
            if (file.equals(Console.STANDARD_INPUT)) {
                return readWithinLimit(standardInput);
            }
            try (InputStream in = Files.newInputStream(Path.of(file))) {
                return readWithinLimit(in);
            }
        } catch (IOException | InvalidPathException e) {
            throw new IOException("cannot read " + file + ": " + causeOf(e), e);
        }
    }

    /** A reader sees the old text or the new. The file keeps its mode and owner, and a link to it stays a link. */
    public static void write(String file, String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        try {
            Path path = Path.of(file);
            if (!Files.exists(path)) {
                replace(path, bytes);
            } else if (!Files.isRegularFile(path)) {
                // A pipe or a device must not be replaced by a file.
                Files.write(path, bytes);
            } else if (Files.isWritable(path)) {
                replace(path.toRealPath(), bytes);
            } else {
                throw new AccessDeniedException(file);
            }
        } catch (IOException | InvalidPathException e) {
            throw new IOException("cannot write " + file + ": " + causeOf(e), e);
        }
    }

    /** Writes to the file that an earlier call returned, or with null starts it anew. A new one is for its owner alone. */
    static WritableByteChannel append(String file, @Nullable WritableByteChannel opened, byte[] bytes)
            throws IOException {
        try {
            WritableByteChannel out = opened != null
                    ? opened
                    : Files.newByteChannel(
                            Path.of(file),
                            Set.of(
                                    StandardOpenOption.CREATE,
                                    StandardOpenOption.WRITE,
                                    StandardOpenOption.TRUNCATE_EXISTING),
                            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            Channels.newOutputStream(out).write(bytes);
            return out;
        } catch (IOException | InvalidPathException e) {
            throw new IOException("cannot write " + file + ": " + causeOf(e), e);
        }
    }

    private static byte[] readWithinLimit(InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(Console.maxFileBytes() + 1);
        if (bytes.length > Console.maxFileBytes()) {
            throw new IOException(
                    "it is larger than " + (Console.maxFileBytes() >> 20) + " MiB" + InputLimit.CONFIG_MIB.remedy());
        }
        return bytes;
    }

    private static void replace(Path target, byte[] bytes) throws IOException {
        Path draft = target.resolveSibling(".lnetctl-" + UUID.randomUUID());
        try {
            try (FileChannel out = FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                if (Files.exists(target)) {
                    copyAccess(target, draft);
                }
                ByteBuffer rest = ByteBuffer.wrap(bytes);
                while (rest.hasRemaining()) {
                    out.write(rest);
                }
                out.force(true);
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static void copyAccess(Path from, Path to) throws IOException {
        PosixFileAttributes wanted = Files.readAttributes(from, PosixFileAttributes.class);
        PosixFileAttributeView view = Files.getFileAttributeView(to, PosixFileAttributeView.class);
        view.setOwner(wanted.owner());
        view.setGroup(wanted.group());
        view.setPermissions(wanted.permissions());
    }

    private static String causeOf(Exception e) {
        if (e instanceof NoSuchFileException) {
            return "No such file or directory";
        }
        if (e instanceof AccessDeniedException) {
            return "Permission denied";
        }
        return String.valueOf(e instanceof FileSystemException failure ? failure.getReason() : e.getMessage());
    }
}
