package io.lnet.reload;

import io.lnet.api.lnd.HandoverException;
import io.lnet.api.lnd.Lnd;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;

/** The bytes of an LND bundle. */
final class LndJar {
    static final int MAX_BYTES = 64 << 20;

    private static final String SERVICE = Lnd.class.getName();
    private static final int MAX_DESCRIPTOR_BYTES = 1 << 20;

    private final String title;
    private final String symbolicName;
    private final byte[] bytes;

    private LndJar(String title, String symbolicName, byte[] bytes) {
        this.title = title;
        this.symbolicName = symbolicName;
        this.bytes = bytes;
    }

    /** It refuses whatever is no LND before any of it runs, since starting, say, a second router would do harm. */
    static LndJar read(Path file) throws IOException {
        try {
            if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
                throw new HandoverException(file
                        + (Files.notExists(file)
                                ? " does not exist"
                                : " is no file that the router's user, " + System.getProperty("user.name")
                                        + ", can read"));
            }
            if (Files.size(file) > MAX_BYTES) {
                throw new HandoverException(file + " is larger than the limit of " + (MAX_BYTES >> 20) + " MiB");
            }
            byte[] bytes = Files.readAllBytes(file);
            return new LndJar(file.toString(), inspect(file), bytes);
        } catch (AccessDeniedException e) {
            throw new HandoverException("the router's user may not read " + file);
        } catch (ZipException e) {
            throw new HandoverException(file + " is no jar: " + e.getMessage());
        }
    }

    /** From the framework's own copy, since the file that it was installed from may have changed or gone. */
    static LndJar copyOf(Bundle bundle) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.setLevel(Deflater.NO_COMPRESSION);
            copyEntry(bundle, JarFile.MANIFEST_NAME, zip);
            copyDirectory(bundle, "/", zip);
        }
        return new LndJar("the copy of " + bundle.getSymbolicName(), bundle.getSymbolicName(), bytes.toByteArray());
    }

    /** Null if it is no bundle. */
    static @Nullable String symbolicNameOf(JarFile jar) throws IOException {
        Manifest manifest = jar.getManifest();
        String header = manifest == null ? null : manifest.getMainAttributes().getValue(Constants.BUNDLE_SYMBOLICNAME);
        return header == null ? null : header.replaceFirst(";.*", "").strip();
    }

    boolean hasNameOf(Bundle bundle) {
        return symbolicName.equals(bundle.getSymbolicName());
    }

    InputStream open() {
        return new ByteArrayInputStream(bytes);
    }

    @Override
    public String toString() {
        return title;
    }

    private static String inspect(Path file) throws IOException {
        try (JarFile jar = new JarFile(file.toFile(), false)) {
            String name = symbolicNameOf(jar);
            if (name == null) {
                throw new HandoverException(file + " is no bundle: it has no " + Constants.BUNDLE_SYMBOLICNAME);
            }
            Attributes headers = jar.getManifest().getMainAttributes();
            if (!String.valueOf(headers.getValue(Constants.PROVIDE_CAPABILITY)).contains(SERVICE)
                    && !hasLndComponent(jar)) {
                throw new HandoverException(file + " is no LND: " + name + " declares no service " + SERVICE);
            }
            if (headers.getValue(Constants.EXPORT_PACKAGE) != null) {
                throw new HandoverException(file + " exports packages, so it could not be replaced in its turn");
            }
            return name;
        }
    }

    private static boolean hasLndComponent(JarFile jar) throws IOException {
        for (JarEntry entry : Collections.list(jar.entries())) {
            if (entry.getName().endsWith(".xml")) {
                try (InputStream in = jar.getInputStream(entry)) {
                    String descriptor = new String(in.readNBytes(MAX_DESCRIPTOR_BYTES), StandardCharsets.UTF_8);
                    if (descriptor.replace('\'', '"').contains("provide interface=\"" + SERVICE + "\"")) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private static void copyDirectory(Bundle bundle, String directory, ZipOutputStream zip) throws IOException {
        Enumeration<String> paths = bundle.getEntryPaths(directory);
        for (String path : paths == null ? List.<String>of() : Collections.list(paths)) {
            if (path.endsWith("/")) {
                zip.putNextEntry(new ZipEntry(path));
                copyDirectory(bundle, path, zip);
            } else if (!path.equals(JarFile.MANIFEST_NAME)) {
                copyEntry(bundle, path, zip);
            }
        }
    }

    private static void copyEntry(Bundle bundle, String path, ZipOutputStream zip) throws IOException {
        URL entry = bundle.getEntry(path);
        try (InputStream in = entry.openStream()) {
            zip.putNextEntry(new ZipEntry(path));
            in.transferTo(zip);
        }
    }
}
