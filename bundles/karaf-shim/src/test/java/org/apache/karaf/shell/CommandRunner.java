package org.apache.karaf.shell;

import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import javax.security.auth.Subject;
import org.apache.karaf.util.jaas.JaasHelper;

/** Runs an action as Karaf's SSH server does. It is in Karaf's package so that it is woven. */
public final class CommandRunner {
    private CommandRunner() {}

    public static Object run(Subject subject, PrivilegedExceptionAction<Object> action)
            throws PrivilegedActionException {
        return JaasHelper.doAs(subject, action);
    }
}
