package io.lnet.lnetctl.command;

/** A command that cannot be carried out; it is printed as one of Lustre's YAML errors. */
final class CommandFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int errno;

    CommandFailure(int errno, String description) {
        super(description, null, false, false);
        this.errno = errno;
    }

    int errno() {
        return errno;
    }
}
