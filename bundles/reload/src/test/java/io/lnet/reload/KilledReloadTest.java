package io.lnet.reload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.NetType;
import io.lnet.reload.Snapshots.Snapshot;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;

/** The router is killed at each step of a reload, and again at each step of the recovery from that. */
class KilledReloadTest {
    private static final String SHIPPED = "1.0.0";

    @TempDir
    Path base;

    @TempDir
    Path jars;

    @BeforeEach
    void installTheShippedLnd() throws Exception {
        try (Container container = new Container(base)) {
            container
                    .context()
                    .installBundle("mvn:io.lnet/lnd/1", new ByteArrayInputStream(Container.jar(SHIPPED)))
                    .start();
        }
    }

    @Test
    void theShippedLndStartsUntilTheTrialEndsAndTheNewOneFromThenOn() throws Exception {
        assertThat(versionsAfterKills(stepsOfReloadTo("2.0.0"))).isSorted().containsOnly(SHIPPED, "2.0.0");
    }

    @Test
    void aSecondReloadNeverFallsBackToTheShippedOrADeployedLnd() throws Exception {
        stepsOfReloadTo("2.0.0");
        Path deployed = Files.createDirectories(base.resolve("deploy")).resolve("lnd.jar");
        Files.write(deployed, Container.jar("1.5.0"));

        List<Snapshot> steps = stepsOfReloadTo("3.0.0");

        assertThat(versionsAfterKills(steps)).isSorted().containsOnly("2.0.0", "3.0.0");
        for (Snapshot step : steps) {
            String version = restart(step, new Snapshots(base));
            assertThat(Files.exists(deployed)).as(step.step()).isEqualTo(version.equals("2.0.0"));
        }
    }

    @Test
    void aRefusedLndNeverStarts() throws Exception {
        Snapshots steps = new Snapshots(base);
        assertThatThrownBy(() -> reloadTo(Container.REFUSING_VERSION, steps)).hasMessageContaining("it refuses");

        assertThat(versionsAfterKills(steps.taken)).containsOnly(SHIPPED);
    }

    private List<Snapshot> stepsOfReloadTo(String version) throws Exception {
        Snapshots steps = new Snapshots(base);
        reloadTo(version, steps);
        return steps.taken;
    }

    private void reloadTo(String version, Snapshots steps) throws Exception {
        Path jar = Files.write(jars.resolve(version + ".jar"), Container.jar(version));
        try (Container container = new Container(base)) {
            container.context().addBundleListener(steps);
            try {
                new Reloader(container.context(), container, null, steps).reload(NetType.TCP, jar);
            } finally {
                container.context().removeBundleListener(steps);
            }
        }
    }

    private List<String> versionsAfterKills(List<Snapshot> steps) throws Exception {
        List<String> versions = new ArrayList<>();
        for (Snapshot step : steps) {
            Snapshots recovery = new Snapshots(base);
            versions.add(restart(step, recovery));
            for (Snapshot again : recovery.taken) {
                assertThat(restart(again, new Snapshots(base)))
                        .as("after %s, then %s", step.step(), again.step())
                        .isEqualTo(versions.getLast());
            }
        }
        return versions;
    }

    /** Returns the version that serves. It must be the only one left, in the framework and in the store. */
    private String restart(Snapshot killed, Snapshots recovery) throws Exception {
        killed.restoreTo(base);
        String provisionedBefore = versionForKaraf();
        try (Container container = new Container(base)) {
            new Reloader(container.context(), container, null, recovery).recover();

            String version = container.servingVersion();
            assertThat(Stream.of(container.context().getBundles()).skip(1))
                    .as(killed.step())
                    .singleElement()
                    .returns(version, bundle -> bundle.getVersion().toString())
                    .returns(Bundle.ACTIVE, Bundle::getState);
            assertThat(storedJars()).as(killed.step()).hasSize(version.equals(SHIPPED) ? 0 : 1);
            assertThat(provisionedBefore).as(killed.step()).isLessThanOrEqualTo(version);
            assertThat(versionForKaraf()).as(killed.step()).isEqualTo(version);
            return version;
        }
    }

    /** What the features service would install into an empty cache. */
    private String versionForKaraf() throws IOException {
        Path standIn = base.resolve("lnds/repository/io/lnet/lnd/1/lnd-1.jar");
        if (Files.notExists(standIn)) {
            return SHIPPED;
        }
        try (JarFile jar = new JarFile(standIn.toFile())) {
            return jar.getManifest().getMainAttributes().getValue(Constants.BUNDLE_VERSION);
        }
    }

    private List<Path> storedJars() throws IOException {
        try (Stream<Path> files = Files.list(Files.createDirectories(base.resolve("lnds/installed")))) {
            return files.toList();
        }
    }
}
