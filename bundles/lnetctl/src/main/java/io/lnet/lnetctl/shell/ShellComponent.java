package io.lnet.lnetctl.shell;

import io.lnet.lnetctl.command.Lnetctl;
import io.lnet.lnetctl.command.Services;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import javax.security.auth.Subject;
import org.apache.karaf.shell.api.console.Registry;
import org.apache.karaf.shell.api.console.SessionFactory;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Registers a command in the scope {@code lnet} for each first word of lnetctl. */
@Component(service = {})
public final class ShellComponent {
    private final Registry registry;
    private final List<ShellCommand> commands = new ArrayList<>();

    @Activate
    public ShellComponent(
            @Reference SessionFactory shell,
            @Reference Services services,
            @Reference(target = "(supplies=subject)") Supplier<@Nullable Subject> user) {
        registry = shell.getRegistry();
        Lnetctl lnetctl = new Lnetctl(services);
        lnetctl.summaries(new ShellConsole(null, null))
                .forEach((name, summary) -> commands.add(new ShellCommand(name, summary, lnetctl, user)));
        commands.forEach(registry::register);
    }

    @Deactivate
    void deactivate() {
        commands.forEach(registry::unregister);
    }
}
