package io.lnet.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Command lines for the JDK that runs this process. */
final class Jdk {
    private Jdk() {}

    static String program(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /** Runs another of this module's main classes. Its arguments may be added to the list. */
    static List<String> java(Class<?> mainClass, List<String> options) {
        List<String> command = new ArrayList<>(List.of(
                program("java"),
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-XX:+UseSerialGC"));
        command.addAll(options);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass.getName()));
        return command;
    }
}
