package io.lnet.lnetctl;

import io.lnet.lnetctl.client.Console;
import io.lnet.lnetctl.client.Reply;
import io.lnet.lnetctl.command.Lnetctl;
import io.lnet.lnetctl.command.Services;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Runs, in the lnetctl process, the commands that need no router. Services come from the class path. */
final class Offline implements Services {
    private Offline() {}

    static Reply run(List<String> arguments, Console console) {
        return new Lnetctl(new Offline()).run(arguments, console);
    }

    @Override
    public <T> @Nullable T find(Class<T> type) {
        return ServiceLoader.load(type).findFirst().orElse(null);
    }
}
