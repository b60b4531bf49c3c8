package io.lnet.testkit.sim;

/** What a test has code throw on purpose. A simulated loop survives it, as a real one survives anything. */
public final class PlannedBug extends Error {
    public static final String TEXT = "a planned bug";

    private static final long serialVersionUID = 1L;

    public PlannedBug(String where) {
        super(TEXT + " in " + where);
    }
}
