package io.lnet.api.config;

/** Where a setting was written. */
public record Origin(String file, int line) {
    /** For settings that a program made. */
    public static final Origin PROGRAM = new Origin("configuration", 0);

    @Override
    public String toString() {
        return line > 0 ? file + ":" + line : file;
    }
}
