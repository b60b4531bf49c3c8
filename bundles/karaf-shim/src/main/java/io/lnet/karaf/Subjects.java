package io.lnet.karaf;

import java.security.PrivilegedAction;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;

/** What woven Karaf classes call in place of the access control context, which JDK 25 leaves empty. */
public final class Subjects {
    // Karaf's shell runs commands on child threads, which Subject.callAs would leave with no subject.
    private static final InheritableThreadLocal<@Nullable Subject> CURRENT = new InheritableThreadLocal<>();

    private Subjects() {}

    /** Returns the subject that this thread acts for, or null if there is none. */
    public static @Nullable Subject current() {
        Subject subject = CURRENT.get();
        return subject != null ? subject : Subject.current();
    }

    /** Runs the action, and the threads that it starts, as the subject. */
    public static <T> T doAs(Subject subject, PrivilegedAction<T> action) {
        Subject outer = CURRENT.get();
        CURRENT.set(subject);
        try {
            return action.run();
        } finally {
            CURRENT.set(outer);
        }
    }

    /** As {@link #doAs(Subject, PrivilegedAction)}, with a checked exception wrapped as Karaf expects. */
    public static <T> T doAs(Subject subject, PrivilegedExceptionAction<T> action) throws PrivilegedActionException {
        Subject outer = CURRENT.get();
        CURRENT.set(subject);
        try {
            return action.run();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new PrivilegedActionException(e);
        } finally {
            CURRENT.set(outer);
        }
    }
}
