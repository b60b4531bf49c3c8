package io.lnet.bench;

/** Something that a JVM holds, and how far it may grow in a soak. Sizes are in KB. */
enum Gauge {
    LOADERS("loaders", 0, 0),
    THREADS("threads", 4, 0),
    DESCRIPTORS("descriptors", 4, 0),
    /** Felix and Pax Logging keep a record of each bundle that was removed. */
    HEAP("heap", 4096, 24),

    /** With the profiles that the compiler keeps there. */
    METASPACE("metaspace", 4096, 0),

    /** Compiled code, and what the JVM notes about it. */
    CODE("code", 16_384, 0),

    /** JDK 25 does not free the lock of each profiled method that it unloads (JDK-8390874), nor the lock's name. */
    LOCKS("locks", 1024, 12),

    /** All else that the JVM tracks, payload buffers included, but for scratch space and what follows the heap's size. */
    NATIVE("native", 4096, 0),

    /** The whole process as the kernel counts it, which also covers what the JVM does not track. */
    RESIDENT("resident", 98_304, 48);

    final String title;

    private final long spare;
    private final long perReload;

    Gauge(String title, long spare, long perReload) {
        this.title = title;
        this.spare = spare;
        this.perReload = perReload;
    }

    long allowance(int reloads) {
        return spare + perReload * reloads;
    }
}
