package io.lnet.lnetctl.client;

import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** The router has a working directory of its own, so the jar of {@code lnd reload} must reach it as an absolute path. */
public final class JarArgument {
    private JarArgument() {}

    public static List<String> absolute(List<String> arguments) {
        boolean namesJar = arguments.size() >= 4
                && "lnd".startsWith(arguments.get(0))
                && "reload".startsWith(arguments.get(1))
                && !arguments.getLast().startsWith("-");
        if (!namesJar) {
            return arguments;
        }
        List<String> resolved = new ArrayList<>(arguments);
        resolved.add(new File(resolved.removeLast()).getAbsolutePath());
        return resolved;
    }
}
