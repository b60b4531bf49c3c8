package io.lnet.router.platform;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Runs a task in a way that the compiler cannot inline. A compiled frame keeps every class that was inlined into it, and
 * a loop is nearly always inside the frames around its wait, so they would keep a replaced LND or policy loaded.
 */
final class OutOfLine {
    /** Not final, or the compiler would see through it. */
    @SuppressWarnings("FieldCanBeFinal")
    private static MethodHandle run = findRun();

    private OutOfLine() {}

    private static MethodHandle findRun() {
        try {
            return MethodHandles.publicLookup().findVirtual(Runnable.class, "run", MethodType.methodType(void.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Runnable has no run method", e);
        }
    }

    static void run(Runnable task) {
        try {
            run.invokeExact(task);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
