package io.lnet.reload;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Every change that the jar store makes to a file. The process may die after any of them, or in the middle of a write. */
class Disk {
    Path createUnique(Path directory, String prefix, String suffix) throws IOException {
        return Files.createTempFile(Files.createDirectories(directory), prefix, suffix);
    }

    void write(Path file, InputStream content) throws IOException {
        Files.createDirectories(file.getParent());
        try (FileChannel channel = FileChannel.open(
                file, StandardOpenOption.CREATE, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)) {
            content.transferTo(Channels.newOutputStream(channel));
            channel.force(false);
        }
    }

    void move(Path from, Path to, CopyOption how) throws IOException {
        Files.createDirectories(to.getParent());
        Files.move(from, to, how);
    }

    void delete(Path file) throws IOException {
        Files.deleteIfExists(file);
    }
}
