package io.lnet.osgi;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.constant.ConstantDescs;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarInputStream;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Makes other builds of a shipped LND. */
final class LndBuild {
    /** The field that every class of a {@link #rebuilt} LND has. */
    static final String MARK = "REBUILT";

    private static final String FAULTY_CLASS = "io/lnet/osgi/FaultyLnd.class";

    private final Manifest manifest;
    private final Map<String, byte[]> files;

    private LndBuild(Manifest manifest, Map<String, byte[]> files) {
        this.manifest = new Manifest(manifest);
        this.files = new LinkedHashMap<>(files);
    }

    static LndBuild read(InputStream source) throws IOException {
        try (JarInputStream jar = new JarInputStream(source)) {
            Map<String, byte[]> files = new LinkedHashMap<>();
            for (JarEntry entry = jar.getNextJarEntry(); entry != null; entry = jar.getNextJarEntry()) {
                files.put(entry.getName(), jar.readAllBytes());
            }
            return new LndBuild(jar.getManifest(), files);
        }
    }

    String header(String name) {
        return manifest.getMainAttributes().getValue(name);
    }

    /** A null value removes it. */
    LndBuild withHeader(String name, String value) {
        LndBuild changed = new LndBuild(manifest, files);
        changed.manifest
                .getMainAttributes()
                .keySet()
                .removeIf(key -> key.toString().equals(name));
        if (value != null) {
            changed.manifest.getMainAttributes().putValue(name, value);
        }
        return changed;
    }

    /** That version, with other bytecode in every method and one more field in every class. */
    LndBuild rebuilt(String version) {
        LndBuild changed = withHeader("Bundle-Version", version);
        ClassFile compiler = ClassFile.of(
                ClassFile.LineNumbersOption.DROP_LINE_NUMBERS,
                ClassFile.ClassHierarchyResolverOption.of(ClassHierarchyResolver.defaultResolver()
                        .orElse(ClassHierarchyResolver.ofResourceParsing(type -> {
                            String descriptor = type.descriptorString();
                            byte[] own = files.get(descriptor.substring(1, descriptor.length() - 1) + ".class");
                            return own == null ? null : new ByteArrayInputStream(own);
                        }))
                        .orElse(ClassHierarchyResolver.ofClassLoading(LndBuild.class.getClassLoader()))));
        int constant = ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC | ClassFile.ACC_FINAL;
        ClassTransform change = ClassTransform.transformingMethodBodies(new LeadingNop())
                .andThen(ClassTransform.endHandler(type -> type.withField(MARK, ConstantDescs.CD_int, constant)));
        changed.files.replaceAll((name, bytes) ->
                name.endsWith(".class") ? compiler.transformClass(compiler.parse(bytes), change) : bytes);
        return changed;
    }

    /** The tcp LND with one of {@link FaultyLnd}'s faults. */
    LndBuild withFault(String fault) throws IOException {
        LndBuild changed = withHeader("Service-Component", "faulty.xml")
                .withHeader("Provide-Capability", null)
                .withHeader("Bundle-Version", "0.0.1");
        try (InputStream code = LndBuild.class.getResourceAsStream("/" + FAULTY_CLASS)) {
            changed.files.put(FAULTY_CLASS, code.readAllBytes());
        }
        changed.files.put("faulty.xml", """
                <scr:component xmlns:scr="http://www.osgi.org/xmlns/scr/v1.3.0" name="faulty">
                  <implementation class="io.lnet.osgi.FaultyLnd"/>
                  <property name="fault" value="%s"/>
                  <service><provide interface="io.lnet.api.lnd.Lnd"/></service>
                </scr:component>
                """.formatted(fault).getBytes(StandardCharsets.UTF_8));
        return changed;
    }

    Path writeTo(Path file) throws IOException {
        Files.createDirectories(file.getParent());
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file), manifest)) {
            for (Map.Entry<String, byte[]> entry : files.entrySet()) {
                jar.putNextEntry(new JarEntry(entry.getKey()));
                jar.write(entry.getValue());
            }
        }
        return file;
    }

    private static final class LeadingNop implements CodeTransform {
        @Override
        public void atStart(CodeBuilder code) {
            code.nop();
        }

        @Override
        public void accept(CodeBuilder code, CodeElement element) {
            code.with(element);
        }
    }
}
