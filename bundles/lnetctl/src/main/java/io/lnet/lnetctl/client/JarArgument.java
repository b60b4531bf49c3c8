package io.lnet.lnetctl.client;

import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** The router has a working directory of its own, so the jar of {@code lnd reload} must reach it as an absolute path. */
public final class JarArgument {
    private JarArgument() {}

    public static List<String> absolute(List<String> arguments) {
        List<String> resolved = new ArrayList<>();
        List<String> words = new ArrayList<>();
        for (String argument : arguments) {
            boolean option = argument.startsWith("-");
            boolean jar =
                    !option && words.size() == 3 && "lnd".startsWith(words.get(0)) && "reload".startsWith(words.get(1));
            resolved.add(jar ? new File(argument).getAbsolutePath() : argument);
            if (!option) {
                words.add(argument);
            }
        }
        return resolved;
    }
}
