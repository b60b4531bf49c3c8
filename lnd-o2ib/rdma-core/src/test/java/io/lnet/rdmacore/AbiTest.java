package io.lnet.rdmacore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.ibm.disni.verbs.RdmaCm;
import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import io.lnet.verbs.AsyncEvent;
import io.lnet.verbs.CompletionQueue;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Has the C compiler compare what the provider assumes with rdma-core's headers. */
class AbiTest {
    private static final String HEADERS = """
            #include <errno.h>
            #include <fcntl.h>
            #include <stddef.h>
            #include <infiniband/verbs.h>
            #include <rdma/rdma_cma.h>
            """;

    @BeforeEach
    void needsACompilerAndTheHeaders() throws InterruptedException {
        assumeTrue(complaintsAbout(List.of()).isEmpty(), "needs the headers of libibverbs-dev and librdmacm-dev");
    }

    @Test
    void everyOffsetSizeAndConstantMatchesTheHeaders() throws Exception {
        List<String> claims = new ArrayList<>();
        for (Field field : Abi.class.getDeclaredFields()) {
            Abi.Member member = field.getAnnotation(Abi.Member.class);
            Abi.Size size = field.getAnnotation(Abi.Size.class);
            int value = field.getInt(null);
            if (member != null) {
                claims.add("offsetof(struct %s, %s) == %d".formatted(member.of(), member.name(), value));
                claims.add("sizeof(((struct %s *) 0)->%s) == %d".formatted(member.of(), member.name(), member.bytes()));
            } else {
                claims.add((size == null ? field.getName() : "sizeof(struct " + size.value() + ")") + " == " + value);
            }
        }
        assertThat(claims).hasSizeGreaterThan(100);
        assertThat(complaintsAbout(claims)).isEmpty();
    }

    @Test
    @SuppressWarnings("EnumOrdinal")
    void theNumbersOfTheVerbsApiMatchTheHeaders() throws Exception {
        List<String> claims = new ArrayList<>(List.of(
                "RDMA_PS_TCP == " + RdmaCm.RDMA_PS_TCP,
                "IBV_WC_SUCCESS == " + CompletionQueue.STATUS_SUCCESS,
                "IBV_WC_LOC_LEN_ERR == " + CompletionQueue.STATUS_LOCAL_LENGTH_ERROR,
                "IBV_WC_WR_FLUSH_ERR == " + CompletionQueue.STATUS_FLUSHED));
        for (EventType type : EventType.values()) {
            claims.add(type + " == " + type.ordinal());
        }
        for (AsyncEvent event : AsyncEvent.values()) {
            if (event != AsyncEvent.UNKNOWN) {
                claims.add("IBV_EVENT_" + event + " == " + event.ordinal());
            }
        }
        assertThat(complaintsAbout(claims)).isEmpty();
    }

    @Test
    void aWrongOffsetIsNoticed() throws Exception {
        assertThat(complaintsAbout(List.of("offsetof(struct ibv_wc, status) == 4")))
                .contains("ibv_wc, status");
    }

    private static String complaintsAbout(List<String> claims) throws InterruptedException {
        try {
            Process compiler = new ProcessBuilder("cc", "-fsyntax-only", "-w", "-x", "c", "-")
                    .redirectErrorStream(true)
                    .start();
            try (OutputStream source = compiler.getOutputStream()) {
                source.write(HEADERS.getBytes(UTF_8));
                for (String claim : claims) {
                    source.write(
                            "_Static_assert(%1$s, \"%1$s\");\n".formatted(claim).getBytes(UTF_8));
                }
            }
            String output = new String(compiler.getInputStream().readAllBytes(), UTF_8);
            return compiler.waitFor() == 0 ? "" : "refused: " + output;
        } catch (IOException e) {
            return abort("needs a C compiler named cc");
        }
    }
}
