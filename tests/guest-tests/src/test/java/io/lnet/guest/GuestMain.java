package io.lnet.guest;

import io.lnet.rdmacore.AdapterFigures;
import io.lnet.rdmacore.ForeignPeersInGuest;
import io.lnet.rdmacore.HostSetupInGuest;
import io.lnet.rdmacore.ProfilesContractInGuest;
import io.lnet.rdmacore.ProfilesInGuest;
import io.lnet.rdmacore.ProviderInGuest;
import io.lnet.rdmacore.RegistrationsContractInGuest;
import io.lnet.rdmacore.WindowsContractInGuest;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.MethodFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.slf4j.LoggerFactory;

/** Runs the tests inside the guest, all in this one JVM, since emulation makes each start slow. */
public final class GuestMain {
    static final String RESULTS = "results";

    /** What starts a JVM soonest under emulation. */
    static final List<String> JVM_OPTIONS =
            List.of("-XX:TieredStopAtLevel=1", "-XX:-UseG1GC", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xms256m");

    /** The first needs a kernel that has not yet loaded its RDMA modules. */
    private static final List<Class<?>> CLASSES = List.of(
            HostSetupInGuest.class,
            WindowsContractInGuest.class,
            RegistrationsContractInGuest.class,
            ProviderInGuest.class,
            ForeignPeersInGuest.class,
            ProfilesContractInGuest.class,
            ProfilesInGuest.class,
            PlacementInGuest.class,
            DistributionInGuest.class);

    private GuestMain() {}

    public static void main(String[] arguments) {
        Launcher launcher = LauncherFactory.create(LauncherConfig.builder()
                .enableTestEngineAutoRegistration(false)
                .addTestEngines(new JupiterTestEngine())
                .build());
        boolean measures = arguments[0].equals(AdapterFigures.class.getSimpleName());
        for (Class<?> type : measures ? List.of(AdapterFigures.class) : CLASSES) {
            if (Pattern.compile(arguments[0]).matcher(type.getSimpleName()).find()) {
                long startMs = System.currentTimeMillis();
                Recorder recorder = new Recorder(type.getSimpleName());
                launcher.execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(DiscoverySelectors.selectClass(type))
                                .filters(MethodFilter.excludeMethodNamePatterns(WindowsContractInGuest.LEFT_OUT))
                                .build(),
                        recorder);
                recorder.finish((System.currentTimeMillis() - startMs) / 1000);
            }
        }
        // A failed test may have left threads.
        System.exit(0);
    }

    private static final class Recorder implements TestExecutionListener {
        private final String className;
        private int passed;
        private int failed;

        Recorder(String className) {
            this.className = className;
        }

        @Override
        public void executionStarted(TestIdentifier test) {
            LoggerFactory.getLogger(GuestMain.class).info("Starting {}", nameOf(test));
        }

        @Override
        public void executionSkipped(TestIdentifier test, String reason) {
            write(nameOf(test), "skipped: " + reason);
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            if (result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
                StringWriter trace = new StringWriter().append(result.getStatus() + " ");
                result.getThrowable().ifPresent(cause -> cause.printStackTrace(new PrintWriter(trace)));
                System.out.println("FAILED " + nameOf(test));
                write(nameOf(test), trace.toString());
            } else if (test.isTest()) {
                write(nameOf(test), "");
            }
        }

        void finish(long seconds) {
            if (passed + failed == 0) {
                write(className, "it has no tests");
            }
            System.out.println(className + ": " + passed + " passed, " + failed + " failed, in " + seconds + " s");
        }

        private String nameOf(TestIdentifier test) {
            String name = test.getDisplayName();
            if (test.getSource().orElse(null) instanceof MethodSource method
                    && !name.startsWith(method.getMethodName())) {
                name = method.getMethodName() + name;
            }
            String profile = test.getUniqueIdObject().getSegments().stream()
                    .filter(segment -> segment.getType().equals("class-template-invocation"))
                    .map(segment -> segment.getValue() + " ")
                    .collect(Collectors.joining());
            return className + "." + profile + name;
        }

        private void write(String name, String failure) {
            if (failure.isEmpty()) {
                passed++;
            } else {
                failed++;
            }
            try {
                Files.writeString(
                        Path.of("/share", RESULTS),
                        new Outcome(name, failure).line(),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.APPEND);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
