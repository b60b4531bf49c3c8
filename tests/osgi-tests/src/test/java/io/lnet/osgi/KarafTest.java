package io.lnet.osgi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ops4j.pax.exam.CoreOptions.options;
import static org.ops4j.pax.exam.CoreOptions.systemTimeout;
import static org.ops4j.pax.exam.CoreOptions.vmOption;
import static org.ops4j.pax.exam.karaf.options.KarafDistributionOption.configureConsole;
import static org.ops4j.pax.exam.karaf.options.KarafDistributionOption.editConfigurationFileExtend;
import static org.ops4j.pax.exam.karaf.options.KarafDistributionOption.karafDistributionConfiguration;

import java.io.File;
import java.io.InputStream;
import java.util.concurrent.TimeUnit;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.ExamFactory;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.karaf.container.internal.KarafTestContainerFactory;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;
import org.osgi.framework.hooks.weaving.WeavingHook;

/** The features in the shipped Karaf. */
@RunWith(IsolatedPaxExam.class)
@ExamFactory(KarafTestContainerFactory.class)
@ExamReactorStrategy(PerClass.class)
public class KarafTest extends PolicyContract {
    @Configuration
    public Option[] configuration() throws Exception {
        // Pax Exam copies standard input to Karaf, and would swallow Surefire's commands.
        System.setIn(InputStream.nullInputStream());
        return options(
                karafDistributionConfiguration()
                        .frameworkUrl(Distribution.tarball().toUri().toString())
                        .unpackDirectory(new File("target/karaf"))
                        .useDeployFolder(false),
                configureConsole().ignoreLocalConsole().ignoreRemoteShell(),
                vmOption("@etc/jvm.options"),
                vmOption("-XX:TieredStopAtLevel=1"),
                systemTimeout(TimeUnit.SECONDS.toMillis(Command.PATIENCE_SECONDS)),
                editConfigurationFileExtend(
                        "etc/org.ops4j.pax.url.mvn.cfg",
                        "org.ops4j.pax.url.mvn.defaultRepositories",
                        new File(System.getProperty("lnet.examRepository")).toURI() + "@id=exam"),
                routerAndTestSupport());
    }

    @Test
    public void theJdkShimIsWeaving() throws Exception {
        assertThat(context.getServiceReferences(WeavingHook.class, null))
                .map(hook -> hook.getBundle().getSymbolicName())
                .contains("io.lnet.karaf-shim");
    }
}
