package io.lnet.karaf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.util.Set;
import java.util.concurrent.FutureTask;
import javax.security.auth.Subject;
import org.apache.karaf.jaas.boot.principal.RolePrincipal;
import org.apache.karaf.jaas.boot.principal.UserPrincipal;
import org.apache.karaf.shell.CommandRunner;
import org.apache.karaf.shell.support.ShellUtil;
import org.apache.karaf.util.jaas.JaasHelper;
import org.junit.jupiter.api.Test;

class SubjectWeaverTest {
    private static final Subject VIEWER =
            new Subject(true, Set.of(new UserPrincipal("vera"), new RolePrincipal("viewer")), Set.of(), Set.of());

    private final WeavingClassLoader loader = new WeavingClassLoader();

    @Test
    void karafCannotNameItsUserWithoutTheShim() {
        assertThatThrownBy(ShellUtil::getCurrentUserName).isInstanceOf(UnsupportedOperationException.class);
    }

    @Test
    void wovenKarafNamesItsUserOnlyDuringTheAction() throws Exception {
        assertThat(asViewer(this::userName)).isEqualTo("vera");
        assertThat(userName()).isNull();
        assertThat(loader.dynamicImports).contains("io.lnet.karaf");
    }

    @Test
    void aChildThreadHasTheViewersRoleAndNoOther() throws Exception {
        assertThat(asViewer(() -> hasRoleOnChildThread("viewer"))).isEqualTo(true);
        assertThat(asViewer(() -> hasRoleOnChildThread("admin"))).isEqualTo(false);
    }

    @Test
    void aCheckedExceptionIsWrappedAndEndsTheAction() {
        IOException failure = new IOException("closed");
        assertThatThrownBy(() -> asViewer(() -> {
                    throw failure;
                }))
                .cause()
                .isInstanceOf(PrivilegedActionException.class)
                .hasCause(failure);
        assertThat(Subjects.current()).isNull();
    }

    private Object asViewer(PrivilegedExceptionAction<Object> action) throws ReflectiveOperationException {
        return loader.loadClass(CommandRunner.class.getName())
                .getMethod("run", Subject.class, PrivilegedExceptionAction.class)
                .invoke(null, VIEWER, action);
    }

    private Object userName() throws ReflectiveOperationException {
        return loader.loadClass(ShellUtil.class.getName())
                .getMethod("getCurrentUserName")
                .invoke(null);
    }

    private Object hasRoleOnChildThread(String role) throws Exception {
        FutureTask<Object> check = new FutureTask<>(() -> loader.loadClass(JaasHelper.class.getName())
                .getMethod("currentUserHasRole", String.class)
                .invoke(null, role));
        new Thread(check).start();
        return check.get();
    }
}
