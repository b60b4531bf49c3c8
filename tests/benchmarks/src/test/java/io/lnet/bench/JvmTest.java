package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class JvmTest {
    @Test
    void aThreadDumpGivesEachThreadsAllocationInBytes() {
        String dump = """
                "lnet-loop-0" #31 [77] prio=5 cpu=9.10ms elapsed=2.00s allocated=812K defined_classes=3 tid=0x1 runnable
                "main" #1 [70] prio=5 cpu=900.00ms elapsed=3.00s allocated=130M defined_classes=900 tid=0x2 waiting
                "GC Thread#0" os_prio=0 cpu=1.00ms elapsed=3.00s tid=0x3 nid=71 runnable
                """;
        assertThat(Jvm.parseAllocated(dump)).isEqualTo(Map.of("lnet-loop-0", 812L << 10, "main", 130L << 20));
    }
}
