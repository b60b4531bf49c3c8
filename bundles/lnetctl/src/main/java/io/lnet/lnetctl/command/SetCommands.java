package io.lnet.lnetctl.command;

import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.Setting;
import io.lnet.internal.config.BufferCounts;
import io.lnet.internal.config.RouterConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

@Command(name = "set", description = "Change a setting of the whole node.")
final class SetCommands implements Group {
    private final Invocation invocation;

    /** How one setting takes its value. */
    private interface Setter {
        RouterConfig apply(RouterConfig config, Setting value);
    }

    @Command
    static final class SetOne implements Runnable {
        @Parameters(paramLabel = "VALUE", description = "The new value.")
        String value = "";

        private final Consumer<String> action;

        SetOne(Consumer<String> action) {
            this.action = action;
        }

        @Override
        public void run() {
            action.accept(value);
        }
    }

    SetCommands(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public List<Object> members() {
        List<Object> members = new ArrayList<>(List.of(
                command(
                        "routing",
                        "1 forwards, and ends a drain; 0 stops until a restart or 'config apply'.",
                        this::routing),
                setting("tiny_buffers", "Buffers for messages with no payload.", buffers(0)),
                setting("small_buffers", "Buffers of 4 KiB.", buffers(1)),
                setting("large_buffers", "Buffers of 1 MiB.", buffers(2))));
        for (GlobalKey key : GlobalKey.values()) {
            members.add(setting(
                    key.key(),
                    "By default " + key.fallback() + ".",
                    (config, value) -> config.with(key, key.read(value))));
        }
        for (String key : List.of("recovery_interval", "router_sensitivity")) {
            members.add(command(key, "No effect, as in Lustre 2.17.", text -> {
                new Setting(key, text, Invocation.TYPED).asInteger(0, Integer.MAX_VALUE);
                invocation.warn(key + " has no effect");
            }));
        }
        return members;
    }

    private void routing(String text) {
        boolean enabled = new Setting("routing", text, Invocation.TYPED).asFlag();
        invocation.update(config -> config.withRouting(enabled));
        if (enabled) {
            DrainCommand.set(invocation, false);
        }
    }

    private CommandSpec setting(String key, String description, Setter setter) {
        return command(
                key,
                description,
                text -> invocation.update(config -> setter.apply(config, new Setting(key, text, Invocation.TYPED))));
    }

    private static CommandSpec command(String key, String description, Consumer<String> action) {
        CommandSpec command = CommandSpec.forAnnotatedObject(new SetOne(action)).name(key);
        command.usageMessage().description(description);
        return command;
    }

    /** As in Lustre, 0 means the default. */
    private static Setter buffers(int pool) {
        return (config, value) -> {
            int count = value.asInteger(0, BufferCounts.MAX_COUNT);
            int[] counts = countsOf(config.buffers());
            counts[pool] = count == 0 ? countsOf(BufferCounts.DEFAULT)[pool] : count;
            return config.withBuffers(new BufferCounts(counts[0], counts[1], counts[2]));
        };
    }

    private static int[] countsOf(BufferCounts buffers) {
        return new int[] {buffers.tiny(), buffers.small(), buffers.large()};
    }
}
