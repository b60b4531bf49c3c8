package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FootprintTest {
    private static final String HISTOGRAM = """
              12:            37           4144  org.apache.felix.framework.BundleWiringImpl$BundleClassLoader
            Total        300000       14336000
            """;
    private static final String TRACKED = """
            -                 Java Heap (reserved=6172672KB, committed=81920KB)
            -                     Class (reserved=1049615KB, committed=6735KB)
                                        (classes #8726)
                                        (malloc=1000KB tag=Class #23576) (at peak)
                                        (  Metadata:   )
                                        (    reserved=131072KB, committed=41216KB)
                                        (    used=36000KB)
                                        (  Class space:)
                                        (    reserved=1048576KB, committed=5696KB)
                                        (    used=4600KB)
            -                      Code (reserved=255927KB, committed=41587KB)
            -                  Internal (reserved=1900KB, committed=1900KB)
            -                     Other (reserved=18000KB, committed=18000KB)
            -                    Symbol (reserved=7000KB, committed=7000KB)
            -           Synchronization (reserved=3600KB, committed=3600KB)
            """;
    private static final String STATUS = "VmRSS:\t  244192 kB\nThreads:\t46\n";

    private final Footprint start = Footprint.parse(HISTOGRAM, TRACKED, STATUS, 88);

    @Test
    void eachGaugeIsReadFromTheJvmsReports() {
        assertThat(start.readings().values())
                .containsExactly(37L, 46L, 88L, 14_000L, 41_600L, 41_587L, 5500L, 25_000L, 244_192L);
    }

    @Test
    void oneClassLoaderIsGrowthAndAFewDescriptorsAreNot() {
        Footprint end = Footprint.parse(HISTOGRAM.replace(" 37 ", " 38 "), TRACKED, STATUS, 90);

        assertThat(end.grownSince(start, 1000)).containsExactly("loaders");
    }

    @Test
    void aKindOfNativeMemoryThatNoGaugeNamesStillCounts() {
        Footprint end =
                Footprint.parse(HISTOGRAM, TRACKED + "-  Novel (reserved=9000KB, committed=9000KB)", STATUS, 88);

        assertThat(end.grownSince(start, 1000)).containsExactly("native");
    }
}
