package io.lnet.network;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.osgi.annotation.versioning.ProviderType;
import org.osgi.annotation.versioning.Version;

/**
 * Holds the version of each exported package to its changes since the last release, so that a bundle which resolves also
 * links. At a release, target/api.txt becomes the new released-api.txt.
 */
class ApiBaselineTest {
    /** A line is a package, a kind and a signature. A method that an author must implement has a second line. */
    static SortedSet<String> outlineOf(JavaClasses api) {
        SortedSet<String> lines = new TreeSet<>();
        for (JavaClass type : api) {
            String start = type.getPackageName() + " ";
            String name = type.getName().substring(start.length());
            if (type.isAnnotatedWith(Version.class)) {
                lines.add(start + "version "
                        + type.getAnnotationOfType(Version.class.getName())
                                .get("value")
                                .orElseThrow());
            } else if (isVisible(type)) {
                lines.add(start + "type " + name);
                for (JavaMember member : type.getMembers().stream()
                        .filter(ApiBaselineTest::isVisible)
                        .toList()) {
                    String signature = name + "#" + member.getName() + " "
                            + member.getDescriptor().replaceAll("L[a-z0-9/]*/", "L");
                    lines.add(start + "member " + signature);
                    if (member.getModifiers().contains(JavaModifier.ABSTRACT)
                            && !type.isAnnotatedWith(ProviderType.class)) {
                        lines.add(start + "duty " + signature);
                    }
                }
            }
        }
        return lines;
    }

    private static boolean isVisible(HasModifiers part) {
        return !Collections.disjoint(part.getModifiers(), Set.of(JavaModifier.PUBLIC, JavaModifier.PROTECTED))
                && !part.getModifiers().contains(JavaModifier.SYNTHETIC);
    }

    @Test
    void eachPackagesVersionSaysHowItDiffersFromTheRelease() throws IOException {
        Set<String> now = outlineOf(new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("io.lnet.api", "io.lnet.verbs"));
        Files.write(Files.createDirectories(Path.of("target")).resolve("api.txt"), now);
        Set<String> internal = new ClassFileImporter()
                .importPackages("io.lnet.internal").stream()
                        .map(JavaClass::getSimpleName)
                        .collect(Collectors.toSet());
        Set<String> released;
        try (InputStream file = getClass().getResourceAsStream("released-api.txt")) {
            // What only the router's own bundles used has left the API, and was never promised to anyone.
            released = new String(file.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !internal.contains(typeOf(line).replaceFirst("[$].*", "")))
                    .collect(Collectors.toSet());
        }

        assertThat(faults(released, now)).isEmpty();
        // A policy that was built against the release imports these.
        assertThat(Stream.of("", ".config", ".message", ".policy"))
                .allMatch(part -> version(now, "io.lnet.api" + part, 0) == 1);
    }

    @Test
    void aRemovalOrANewDutyNeedsAMajorStepAndAnAdditionAMinorOne() {
        Set<String> released = Set.of("p version 1.0.0", "p type A", "p member A#a ()V");

        assertThat(faults(released, Set.of("p version 1.1.0", "p type A")))
                .containsExactly("needs a major step: p member A#a ()V");
        assertThat(faults(released, Set.of("p version 2.0.0", "p type A"))).isEmpty();
        assertThat(faults(released, Set.of("p version 1.1.0", "p type A", "p member A#a ()V", "p duty A#a ()V")))
                .containsExactly("needs a major step: p duty A#a ()V");
        assertThat(faults(released, Set.of("p version 1.0.1", "p type A", "p member A#a ()V", "p type B")))
                .containsExactly("needs a minor step: p type B");
    }

    private static List<String> faults(Set<String> released, Set<String> now) {
        List<String> faults = new ArrayList<>();
        for (String line :
                new TreeSet<>(Stream.concat(released.stream(), now.stream()).toList())) {
            String name = line.split(" ", -1)[0];
            String kind = line.split(" ", -1)[1];
            if (kind.equals("version")
                    || (released.contains(line) && now.contains(line))
                    || version(now, name, 0) > version(released, name, 0)) {
                continue;
            }
            boolean breaks = kind.equals("duty")
                    ? now.contains(line) && released.contains(name + " type " + typeOf(line))
                    : released.contains(line);
            if (breaks) {
                faults.add("needs a major step: " + line);
            } else if (version(now, name, 1) <= version(released, name, 1)) {
                faults.add("needs a minor step: " + line);
            }
        }
        return faults;
    }

    private static String typeOf(String line) {
        return line.split("[ #]", -1)[2];
    }

    /** That part of the package's version, or -1 if there is no such package. */
    private static int version(Set<String> outline, String name, int part) {
        return outline.stream()
                .filter(line -> line.startsWith(name + " version "))
                .mapToInt(line -> Integer.parseInt(typeOf(line).split("[.]", -1)[part]))
                .findFirst()
                .orElse(-1);
    }
}
