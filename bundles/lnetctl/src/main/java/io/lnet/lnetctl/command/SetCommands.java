package io.lnet.lnetctl.command;

import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.Setting;
import io.lnet.internal.config.BufferCounts;
import io.lnet.internal.config.RouterConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

@Command(name = "set", description = "Change a setting of the whole node.")
record SetCommands(Invocation invocation) implements Group {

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

    @Override
    public List<Object> members() {
        List<Object> members = new ArrayList<>(List.of(
                command(
                        "routing",
                        "1 forwards, and ends a drain; 0 stops until a restart or 'config apply'.",
                        this::routing),
                buffers("tiny", "Buffers for messages with no payload."),
                buffers("small", "Buffers of 4 KiB."),
                buffers("large", "Buffers of 1 MiB.")));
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

    private CommandSpec setting(
            String key, String description, BiFunction<RouterConfig, Setting, RouterConfig> setter) {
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

    private CommandSpec buffers(String pool, String description) {
        return setting(pool + "_buffers", description, (config, value) -> {
            Map<String, Integer> counts = config.buffers().byKey();
            counts.put(pool, value.asInteger(0, BufferCounts.MAX_COUNT));
            return config.withBuffers(BufferCounts.of(counts));
        });
    }
}
