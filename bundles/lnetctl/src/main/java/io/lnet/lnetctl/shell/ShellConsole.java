package io.lnet.lnetctl.shell;

import io.lnet.lnetctl.client.Console;
import io.lnet.lnetctl.client.LocalFiles;
import io.lnet.lnetctl.client.Screen;
import java.io.IOException;
import java.security.Principal;
import java.time.Duration;
import java.util.stream.Stream;
import javax.security.auth.Subject;
import org.apache.karaf.shell.api.console.Session;
import org.apache.karaf.shell.api.console.Terminal;
import org.jspecify.annotations.Nullable;

/** The console of a command in Karaf's shell, which gives each thread its own standard streams. Files are the router's. */
final class ShellConsole implements Console, AutoCloseable {
    private static final String ROLE_CLASS = "org.apache.karaf.jaas.boot.principal.RolePrincipal";
    private static final String USER_CLASS = "org.apache.karaf.jaas.boot.principal.UserPrincipal";

    private final @Nullable Session session;
    private final @Nullable Subject user;
    private boolean screenTaken;

    ShellConsole(@Nullable Session session, @Nullable Subject user) {
        this.session = session;
        this.user = user;
    }

    @Override
    public boolean isAdministrator() {
        return user != null
                && user.getPrincipals().stream()
                        .anyMatch(principal -> principal.getClass().getName().equals(ROLE_CLASS)
                                && principal.getName().equals("admin"));
    }

    @Override
    public String user() {
        return (user == null ? Stream.<Principal>empty() : user.getPrincipals().stream())
                        .filter(principal -> principal.getClass().getName().equals(USER_CLASS))
                        .map(Principal::getName)
                        .findFirst()
                        .orElse("unknown")
                + " (Karaf shell)";
    }

    @Override
    public void print(String out, String err) {
        System.out.print(out);
        System.out.flush();
        System.err.print(err);
        System.err.flush();
    }

    @Override
    public byte[] read(String file) throws IOException {
        return LocalFiles.read(file, System.in);
    }

    @Override
    public void write(String file, String text) throws IOException {
        LocalFiles.write(file, text);
    }

    /** Ctrl-C interrupts the thread, and a lost session fails its output. */
    @Override
    public boolean pause(Duration time) {
        try {
            Thread.sleep(time);
            return !System.out.checkError();
        } catch (InterruptedException e) {
            return false;
        }
    }

    @Override
    public @Nullable Size screen() {
        Terminal terminal = session == null ? null : session.getTerminal();
        if (terminal == null) {
            return null;
        }
        if (!screenTaken) {
            screenTaken = true;
            print(Screen.ENTER, "");
        }
        return new Size(terminal.getHeight(), terminal.getWidth());
    }

    @Override
    public void close() {
        if (screenTaken) {
            print(Screen.LEAVE, "");
        }
    }
}
