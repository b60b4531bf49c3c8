package io.lnet.lnetctl.client;

/** A command's exit status, standard output and standard error. */
public record Reply(int status, String out, String err) {
    /** A failure outside any command. */
    public static Reply failure(String cause) {
        return new Reply(1, "", "lnetctl: " + cause + "\n");
    }
}
