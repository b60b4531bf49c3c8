package io.lnet.testkit.traffic;

/** A server's results since it started. Counts and bytes cover the requests that succeeded. */
public record ServerReport(long puts, long gets, long bytes, Errors errors) {
    public long messages() {
        return puts + gets;
    }
}
