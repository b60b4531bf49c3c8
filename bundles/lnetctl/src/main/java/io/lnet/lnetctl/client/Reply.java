package io.lnet.lnetctl.client;

/** A command's exit status, standard output and standard error. */
public record Reply(int status, String out, String err) {
    /** The status when no command ran. */
    public static final int UNREACHED = 1;

    /** A failure outside any command. */
    public static Reply failure(String cause) {
        return new Reply(UNREACHED, "", "lnetctl: " + cause + "\n");
    }
}
