package io.lnet.osgi;

import static org.ops4j.pax.exam.CoreOptions.junitBundles;
import static org.ops4j.pax.exam.CoreOptions.systemProperty;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.CoreOptions;
import org.ops4j.pax.exam.ExamFactory;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.ops4j.pax.exam.nat.internal.NativeTestContainerFactory;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;

/** The shipped bundles in plain Felix, with nothing of Karaf. */
@RunWith(PaxExam.class)
@ExamFactory(NativeTestContainerFactory.class)
@ExamReactorStrategy(PerClass.class)
public class FelixTest extends PolicyContract {
    private static final List<String> DIRECTORIES = List.of(
            "org/ops4j/pax/logging/pax-logging-api",
            "org/osgi",
            "org/apache/felix/org.apache.felix.scr",
            "org/apache/felix/org.apache.felix.configadmin",
            "org/snakeyaml",
            "info/picocli",
            "org/jctools",
            "io/lnet");

    @Configuration
    public Option[] configuration() throws Exception {
        Path system = Distribution.unpackInto(
                        Files.createTempDirectory(Path.of("target").toAbsolutePath(), "felix"))
                .resolve("system");
        List<Option> options = new ArrayList<>();
        options.add(
                systemProperty("org.ops4j.pax.logging.DefaultServiceLog.level").value("WARN"));
        for (String directory : DIRECTORIES) {
            for (Path jar : bundlesUnder(system.resolve(directory))) {
                options.add(CoreOptions.bundle(jar.toUri().toString()));
            }
        }
        options.add(junitBundles());
        options.add(routerAndTestSupport());
        return options.toArray(Option[]::new);
    }

    private static List<Path> bundlesUnder(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(file -> file.toString().endsWith(".jar"))
                    .filter(jar -> !jar.getFileName().toString().startsWith("lnet-karaf"))
                    .sorted()
                    .toList();
        }
    }
}
