package io.lnet.config.startup;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServiceManagerTest {
    @Test
    void theWatchdogStarvesWhileALoopHangs() {
        List<String> sent = new ArrayList<>();
        ServiceManager manager = new ServiceManager(sent::add, 0);
        CompletableFuture<Void> hung = new CompletableFuture<>();

        manager.feed(() -> hung);
        manager.feed(CompletableFuture::allOf);
        manager.feed(CompletableFuture::allOf);
        assertThat(sent).containsExactly("WATCHDOG=1");

        hung.complete(null);
        manager.feed(CompletableFuture::allOf);
        assertThat(sent).containsExactly("WATCHDOG=1", "WATCHDOG=1");
    }

    @Test
    void aMissingSocketIsReported(@TempDir Path directory) {
        assertThat(NotifySocket.send(directory.resolve("none").toString(), "READY=1"))
                .isFalse();
    }
}
