package io.lnet.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs Jazzer, in a JVM of its own. */
public final class Fuzzer {
    private static final int DEFAULT_SECONDS = 60;

    private Fuzzer() {}

    /** The arguments are a directory for corpora and findings, and those of {@code ./run fuzz}. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        List<String> words = new ArrayList<>(List.of(arguments));
        Path directory = Path.of(words.removeFirst());
        int seconds = !words.isEmpty() && words.getLast().matches("[1-9]\\d{0,6}")
                ? Integer.parseInt(words.removeLast())
                : DEFAULT_SECONDS;
        List<Targets> targets = Stream.of(Targets.values())
                .filter(target -> words.isEmpty() || words.equals(List.of(target.label())))
                .toList();
        if (targets.isEmpty()) {
            System.err.println("Usage: ./run fuzz [TARGET] [SECONDS], where TARGET is one of "
                    + Stream.of(Targets.values()).map(Targets::label).toList());
            System.exit(2);
        }
        List<String> failed = new ArrayList<>();
        for (Targets target : targets) {
            System.out.println("Fuzzing " + target.label() + " for " + seconds + " s");
            ProcessBuilder command =
                    command(List.of(target), directory.resolve(target.label()), "-max_total_time=" + seconds);
            if (command.inheritIO().start().waitFor() != 0) {
                failed.add(target.label());
            }
        }
        System.out.println(failed.isEmpty() ? "Nothing was found." : "Findings of " + failed + " are in " + directory);
        System.exit(failed.isEmpty() ? 0 : 1);
    }

    /** The corpus grows in the directory, and an input that fails is left there. */
    static ProcessBuilder command(List<Targets> targets, Path directory, String... libFuzzerOptions)
            throws IOException {
        Files.createDirectories(directory.resolve("corpus"));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-XX:+EnableDynamicAgentLoading",
                "-Djdk.attach.allowAttachSelf=true",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:MaxDirectMemorySize=2g",
                "-Xmx512m",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + Fuzzed.class.getName(),
                "--target_args=" + targets.stream().map(Targets::name).collect(Collectors.joining(" ")),
                "--instrumentation_includes=io.lnet.**",
                "--instrumentation_excludes=io.lnet.fuzz.**:io.lnet.testkit.**",
                "--custom_hook_includes=io.lnet.**",
                "--custom_hook_excludes=io.lnet.fuzz.**:io.lnet.testkit.**",
                "-max_len=8192",
                "-print_final_stats=1",
                "-seed_inputs=" + String.join(",", writeSeeds(targets, directory))));
        command.addAll(List.of(libFuzzerOptions));
        command.add("corpus");
        return new ProcessBuilder(command).directory(directory.toFile());
    }

    /** They are named one by one, since the order of a directory differs between file systems. */
    private static List<String> writeSeeds(List<Targets> targets, Path directory) throws IOException {
        List<String> names = new ArrayList<>();
        for (byte[] seed : Fuzzed.seedsOf(targets)) {
            names.add("seed-" + names.size());
            Files.write(directory.resolve(names.getLast()), seed);
        }
        return names;
    }
}
