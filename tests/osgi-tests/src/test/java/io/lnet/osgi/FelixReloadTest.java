package io.lnet.osgi;

import org.junit.Test;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.ExamFactory;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.ops4j.pax.exam.nat.internal.NativeTestContainerFactory;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;

/** Reloads in plain Felix. */
@RunWith(PaxExam.class)
@ExamFactory(NativeTestContainerFactory.class)
@ExamReactorStrategy(PerClass.class)
public class FelixReloadTest extends ReloadContract {
    @Configuration
    public Option[] configuration() throws Exception {
        return new FelixTest().configuration();
    }

    @Test
    public void withNoSuccessorTheNetClosesAfterTheGracePeriodAndReturnsWithAnLnd() throws Exception {
        outlastGracePeriod();
    }

    @Test
    public void aRouterThatMetAThrowingLndIsCollectedOnceReplaced() throws Exception {
        collectRouterThatMetAThrowingLnd();
    }
}
