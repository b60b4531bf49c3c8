package io.lnet.router.platform;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Timer;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** It runs a JVM whose compiler inlines all it can into the loop, which by itself it does only now and then. */
class CompiledLoopTest {
    @Test
    void aCompiledLoopDoesNotKeepTheCodeThatItRanLoaded() throws Exception {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-Xbatch",
                        "-XX:-TieredCompilation",
                        "-XX:PerMethodTrapLimit=0",
                        "-XX:PerBytecodeTrapLimit=0",
                        "-XX:InlineSmallCode=100000",
                        "-XX:CompileCommand=quiet",
                        "-XX:CompileCommand=compileonly,io.lnet.router.platform.*::*",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Child.class.getName())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .contains("unloaded: true");
    }

    static final class Child {
        private Child() {}

        static void main() throws Exception {
            try (NativePlatform platform = NativePlatform.start("test", 1)) {
                WeakReference<Class<?>> code =
                        runUnloadableCode(platform.loops().getFirst());
                // The loop may still be leaving the code, or the compiler be looking at it.
                long deadlineNs = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
                while (!code.refersTo(null) && System.nanoTime() - deadlineNs < 0) {
                    System.gc();
                }
                System.out.println("unloaded: " + code.refersTo(null));
            }
        }

        private static WeakReference<Class<?>> runUnloadableCode(EventLoop loop) throws Exception {
            try (InputStream bytes = Child.class.getResourceAsStream("CompiledLoopTest$EveryTurn.class")) {
                Class<?> code = MethodHandles.lookup()
                        .defineHiddenClass(bytes.readAllBytes(), true)
                        .lookupClass();
                CompletableFuture<Void> done = new CompletableFuture<>();
                loop.execute((Runnable) code.getDeclaredConstructors()[0].newInstance(loop, done));
                done.join();
                return new WeakReference<>(code);
            }
        }
    }

    static final class EveryTurn implements Runnable {
        private final Timer timer;
        private final CompletableFuture<Void> done;
        private int turnsLeft = 50_000;

        EveryTurn(EventLoop loop, CompletableFuture<Void> done) {
            this.timer = loop.newTimer(this);
            this.done = done;
        }

        @Override
        public void run() {
            if (--turnsLeft > 0) {
                timer.scheduleAt(0);
            } else {
                done.complete(null);
            }
        }
    }
}
