package io.lnet.guest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Boots one guest, in which {@link GuestMain} runs the {@code *InGuest} classes, and reports each of their tests as its own.
 * {@code -Dlnet.guest.only=REGEX} picks among those classes, and {@code -Dlnet.guest.required} turns a skip into a failure.
 */
class SoftRoceTest {
    private static final String IN_GUEST =
            Path.of("guest/in-guest").toAbsolutePath().toString();
    private static final Path SHARE = Path.of("target/guest").toAbsolutePath();

    /** Far above the usual time, for a busy host. */
    private static final int LIMIT_SECONDS = 1200;

    private static final int EMULATOR_CRASHED = 123;
    private static final int ATTEMPTS = 3;

    @TestFactory
    Stream<DynamicTest> onSoftRoce() throws Exception {
        String obstacle = Shell.run(IN_GUEST, "--check").strip();
        if (Boolean.getBoolean("lnet.guest.required")) {
            assertThat(obstacle).as("why the guest cannot run").isEmpty();
        }
        assumeTrue(obstacle.isEmpty(), obstacle);

        int status = runUntilTheEmulatorSurvives();

        Path results = SHARE.resolve(GuestMain.RESULTS);
        List<String> lines = Files.exists(results) ? Files.readAllLines(results) : List.of();
        DynamicTest finished = dynamicTest("the guest runs to its end", () -> {
            assertThat(status).as("the guest's status; see %s", SHARE).isZero();
            assertThat(lines).isNotEmpty();
        });
        return Stream.concat(lines.stream().map(Outcome::parse).map(SoftRoceTest::replay), Stream.of(finished));
    }

    private static DynamicTest replay(Outcome outcome) {
        return dynamicTest(outcome.name(), () -> {
            if (!outcome.failure().isEmpty()) {
                throw new AssertionError(outcome.name() + ": " + outcome.failure());
            }
        });
    }

    /** QEMU 7.2 itself crashes now and then, which says nothing of the tests. No other failure is tried again. */
    private static int runUntilTheEmulatorSurvives() throws Exception {
        int status = EMULATOR_CRASHED;
        for (int attempt = 0; attempt < ATTEMPTS && status == EMULATOR_CRASHED; attempt++) {
            Shell.run("rm", "-rf", SHARE.toString());
            Files.createDirectories(SHARE);
            Shell.run("tar", "-xzf", System.getProperty("lnet.tarball"), "-C", SHARE.toString(), "--no-same-owner");
            status = runGuest();
        }
        return status;
    }

    private static int runGuest() throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("setpriv", "--pdeathsig", "KILL"));
        command.addAll(List.of(IN_GUEST, "--numa", "two", SHARE.toString(), String.valueOf(LIMIT_SECONDS)));
        command.add(Path.of(System.getProperty("java.home"), "bin/java").toString());
        command.addAll(GuestMain.JVM_OPTIONS);
        command.addAll(List.of(
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-XX:ErrorFile=/share/hs_err.log",
                "-Dorg.slf4j.simpleLogger.logFile=/share/tests.log",
                "-Dorg.slf4j.simpleLogger.showDateTime=true",
                "-Dlnet.dist=" + SHARE.resolve("lnet-router"),
                "-cp",
                System.getProperty("java.class.path"),
                GuestMain.class.getName(),
                System.getProperty("lnet.guest.only", "")));
        Process guest = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (BufferedReader output = guest.inputReader()) {
            output.lines().forEach(System.out::println);
            return guest.waitFor();
        } finally {
            guest.destroyForcibly();
        }
    }
}
