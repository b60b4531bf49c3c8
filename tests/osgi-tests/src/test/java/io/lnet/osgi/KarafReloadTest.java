package io.lnet.osgi;

import static io.lnet.api.NetType.TCP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.ops4j.pax.exam.OptionUtils.combine;
import static org.ops4j.pax.exam.karaf.options.KarafDistributionOption.replaceConfigurationFile;

import io.lnet.api.NetType;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.EnumSet;
import org.apache.karaf.features.FeaturesService;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.ExamFactory;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.karaf.container.internal.KarafTestContainerFactory;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;
import org.osgi.framework.Bundle;

/** Reloads in the shipped Karaf, with its features service and its deploy folder. */
@RunWith(IsolatedPaxExam.class)
@ExamFactory(KarafTestContainerFactory.class)
@ExamReactorStrategy(PerClass.class)
public class KarafReloadTest extends ReloadContract {
    @Configuration
    public Option[] configuration() throws Exception {
        // The launcher makes the deploy folder, and Karaf does not watch one that appears later.
        File placeholder = Files.writeString(Path.of("target/placeholder"), "").toFile();
        return combine(new KarafTest().configuration(), replaceConfigurationFile("deploy/.placeholder", placeholder));
    }

    @Test
    public void theFeaturesServiceUpgradesAnLndButNeverBringsAnOldOneBack() throws Exception {
        reload(TCP, jar(shipped(TCP).rebuilt("4.0.0")));
        Bundle reloaded = lndBundle(TCP);
        long handovers = serving(TCP).reloads();
        installFeature("unrelated", "1.0.0", "");
        installFeature("unrelated-too", "1.0.0", "");
        assertThat(lndBundle(TCP)).isSameAs(reloaded);
        assertThat(serving(TCP).reloads()).isEqualTo(handovers);

        // The features service manages the bundle by now, and would undo the update.
        reloaded.update(Files.newInputStream(jar(shipped(TCP).rebuilt("4.1.0"))));
        awaitStandIn("4.1.0");
        reload(NetType.O2IB, null);
        installFeature("unrelated-again", "1.0.0", "");
        assertThat(lndBundle(TCP).getVersion()).hasToString("4.1.0");

        // It manages one of the two, and has never seen the other.
        reload(NetType.O2IB, null);
        upgradeFeature(NetType.O2IB, "5.0.0");
        upgradeFeature(TCP, "5.0.0");
        upgradeFeature(TCP, "5.0.1");

        reload(TCP, jar(shipped(TCP).rebuilt("5.5.0")));
        installFeature("unrelated-once-more", "1.0.0", "");
        assertThat(lndBundle(TCP).getVersion()).hasToString("5.5.0");
    }

    @Test
    public void aJarInTheDeployFolderServesUntilItIsRemovedOrReloaded() throws Exception {
        for (NetType type : LNDS) {
            String before = serving(type).version();
            deploy(type, "6.0.0");
            Path deployed = deploy(type, "6.1.0");

            Files.delete(deployed);
            awaitServing(type, before);
            awaitOneBundle(type);
            assertUndisturbed();
        }
        Path deployed = deploy(TCP, "6.2.0");

        reload(TCP, null);

        assertThat(deployed).doesNotExist();
        assertThat(lndBundle(TCP).getVersion()).hasToString("6.2.0");
    }

    private Path deploy(NetType type, String version) throws Exception {
        Path base = Path.of(context.getProperty("karaf.base"));
        Path whole = shipped(type).rebuilt(version).writeTo(base.resolve("incoming.jar"));
        Path deployed = Files.move(whole, base.resolve("deploy/" + type + ".jar"), StandardCopyOption.ATOMIC_MOVE);
        awaitServing(type, version);
        assertUndisturbed();
        return deployed;
    }

    private void upgradeFeature(NetType type, String version) throws Exception {
        String name = "lnet-lnd-" + type;
        Path directory = Path.of(context.getProperty("karaf.home"), "system/io/lnet", name, version);
        shipped(type).rebuilt(version).writeTo(directory.resolve(name + "-" + version + ".jar"));

        installFeature(name, version, """
                <feature>lnet-verbs</feature>
                <bundle start-level="70">mvn:io.lnet/%s/%s</bundle>
                """.formatted(name, version));

        awaitServing(type, version);
        awaitOneBundle(type);
        assertUndisturbed();
    }

    /** The router hears of an update by an asynchronous event, and only then stores its jar for the features service. */
    private void awaitStandIn(String version) throws Exception {
        String release = bundle("io.lnet.router").getLocation().replaceFirst(".*/", "");
        Path standIn = Path.of(
                context.getProperty("karaf.base"),
                "lnds/repository/io/lnet/lnet-lnd-tcp/%1$s/lnet-lnd-tcp-%1$s.jar".formatted(release));
        Waits.until(
                "the stored jar",
                () -> LndBuild.read(Files.newInputStream(standIn)).header("Bundle-Version"),
                version::equals);
    }

    private void awaitOneBundle(NetType type) throws Exception {
        Waits.until("the old bundle to go", () -> bundles("io.lnet.lnd-" + type).size() == 1);
    }

    private void installFeature(String name, String version, String content) throws Exception {
        Path repository = Path.of(context.getProperty("karaf.base"), name + "-" + version + ".xml");
        Files.writeString(repository, """
                <features name="%1$s-%2$s" xmlns="http://karaf.apache.org/xmlns/features/v1.6.0">
                  <feature name="%1$s" version="%2$s">%3$s</feature>
                </features>
                """.formatted(name, version, content));
        Features.install(this, repository, name, version);
    }

    /** Apart, since Pax Exam loads the test class while Karaf may still be restarting its features service. */
    private static final class Features {
        static void install(ReloadFixture container, Path repository, String name, String version) throws Exception {
            FeaturesService features = container.service(FeaturesService.class);
            features.addRepository(repository.toUri());
            features.installFeature(name, version, EnumSet.of(FeaturesService.Option.Upgrade));
        }
    }
}
