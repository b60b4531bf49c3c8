package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.config.ConfigException;
import io.lnet.api.config.Origin;
import io.lnet.internal.admin.SelectionException;
import org.jspecify.annotations.Nullable;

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

    /** The failure that a refusal by the router or a parser stands for, or null for any other exception. */
    static @Nullable CommandFailure of(Throwable cause) {
        String message = String.valueOf(cause.getMessage());
        return switch (cause) {
            case CommandFailure failure -> failure;
            case ErrnoException failure -> new CommandFailure(failure.errno(), Errno.describe(failure.errno()));
            case ConfigException _ ->
                new CommandFailure(Errno.EINVAL, withoutPlace(withoutPlace(message, Invocation.TYPED), Origin.PROGRAM));
            case SelectionException _, IllegalArgumentException _ -> new CommandFailure(Errno.EINVAL, message);
            default -> null;
        };
    }

    private static String withoutPlace(String message, Origin noFile) {
        String place = noFile + ": ";
        return message.startsWith(place) ? message.substring(place.length()) : message;
    }
}
