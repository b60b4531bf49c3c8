package io.lnet.osgi;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Looks into the bundle cache of a Karaf that may be writing it. */
final class KarafCache {
    private KarafCache() {}

    /** Whether that file of some bundle has the text. */
    static boolean holds(Path instance, String file, String text) throws IOException {
        try (DirectoryStream<Path> bundles = Files.newDirectoryStream(instance.resolve("karaf/data/cache"))) {
            for (Path bundle : bundles) {
                Path path = bundle.resolve(file);
                if (Files.isRegularFile(path)
                        && Files.readString(path, StandardCharsets.ISO_8859_1).contains(text)) {
                    return true;
                }
            }
            return false;
        } catch (NoSuchFileException notYet) {
            return false;
        }
    }
}
