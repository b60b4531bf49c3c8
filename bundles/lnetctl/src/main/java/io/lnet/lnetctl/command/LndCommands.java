package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.NetType;
import io.lnet.api.lnd.HandoverException;
import io.lnet.api.lnd.tunables.Tunable;
import io.lnet.internal.admin.LndAdministration;
import io.lnet.internal.admin.LndReloader;
import io.lnet.internal.admin.LndStatus;
import io.lnet.internal.admin.Reload;
import io.lnet.internal.config.ConfigFormat;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "lnd", description = "The network drivers.")
record LndCommands(Invocation invocation) {
    /** Within the client's patience, and enough for several reloads ahead in the queue. */
    private static final int RELOAD_MINUTES = 3;

    @Command(name = "show", description = "Show each LND with its version, its state and its last reload.")
    void show() {
        List<LndStatus> lnds = invocation.ask(
                ignored -> invocation.service(LndAdministration.class).lnds());
        invocation.print(Layout.WIDE, new Block().put("lnd", lnds, this::describe));
    }

    @Command(name = "tunables", description = "List the 'lnd tunables' of each installed LND. It needs no router.")
    void tunables(
            @Parameters(arity = "0..1", paramLabel = "NAME", description = "The LND's net type, such as tcp.") @Nullable
                    String name) {
        NetType wanted = name == null ? null : typeNamed(name);
        List<Block> lnds = invocation.service(ConfigFormat.class).lnds().stream()
                .filter(lnd -> wanted == null || lnd.netType() == wanted)
                .map(lnd ->
                        new Block().put("name", lnd.netType()).put("tunables", lnd.tunables(), LndCommands::describe))
                .toList();
        if (wanted != null && lnds.isEmpty()) {
            throw new CommandFailure(Errno.ENOENT, "no LND for " + wanted + " is installed");
        }
        invocation.print(Layout.WIDE, new Block().put("lnd", lnds));
    }

    private static Block describe(Tunable tunable) {
        return new Block()
                .put("key", tunable.key())
                .put("values", tunable.values())
                .putWord("default", tunable.defaultValue())
                .put("meaning", tunable.meaning());
    }

    @Command(name = "reload", description = "Replace an LND, keeping its connections and their messages.")
    void reload(
            @Parameters(index = "0", paramLabel = "NAME", description = "The LND's net type, such as tcp or o2ib.")
                    String name,
            @Parameters(
                            index = "1",
                            arity = "0..1",
                            paramLabel = "JAR",
                            description = "The new bundle. Without it, a fresh copy of the running one.")
                    @Nullable
                    Path jar)
            throws InterruptedException {
        NetType type = typeNamed(name);
        print("reload", type, invocation.service(LndReloader.class).reload(type, jar));
    }

    @Command(name = "rollback", description = "Go back to the jar that ran before the last reload.")
    void rollBack(
            @Parameters(paramLabel = "NAME", description = "The LND's net type, such as tcp or o2ib.") String name)
            throws InterruptedException {
        NetType type = typeNamed(name);
        print("rollback", type, invocation.service(LndReloader.class).rollBack(type));
    }

    private void print(String title, NetType type, CompletableFuture<Reload> outcome) throws InterruptedException {
        try {
            Reload reload = outcome.get(RELOAD_MINUTES, TimeUnit.MINUTES);
            invocation.print(Layout.WIDE, new Block().put(title, describe(new Block().put("lnd", type), reload)));
        } catch (ExecutionException e) {
            throw e.getCause() instanceof HandoverException refusal
                    ? new CommandFailure(Errno.EINVAL, String.valueOf(refusal.getMessage()))
                    : new CommandFailure(Errno.EIO, String.valueOf(e.getCause()));
        } catch (TimeoutException e) {
            throw new CommandFailure(Errno.ETIMEDOUT, "the reload has not ended yet; 'lnd show' tells when it has");
        }
    }

    /** It also takes a bundle's or a feature's name, such as lnet-lnd-tcp. */
    private static NetType typeNamed(String name) {
        String type = name.substring(name.contains("lnd-") ? name.indexOf("lnd-") + "lnd-".length() : 0);
        return Stream.of(NetType.values())
                .filter(known -> known != NetType.LO && known.toString().equals(type))
                .findFirst()
                .orElseThrow(() ->
                        new CommandFailure(Errno.ENOENT, "no LND is named '" + name + "'; 'lnd show' lists them"));
    }

    private Block describe(LndStatus lnd) {
        Block block = new Block()
                .put("name", lnd.netType())
                .put("version", lnd.version())
                .put("state", lnd.state())
                .put("reloads", lnd.reloads())
                .put("failed_reloads", lnd.failedReloads())
                .put("exceptions", lnd.exceptions())
                .putIfPresent("last_exception", lnd.lastException());
        invocation
                .findService(LndReloader.class)
                .ifPresent(reloader -> describe(block, reloader.wayBack(lnd.netType())));
        Reload last = lnd.lastReload();
        if (last == null) {
            return block;
        }
        String time = last.when().truncatedTo(ChronoUnit.SECONDS).toString();
        return block.put("last_reload", describe(new Block().put("time", time), last));
    }

    private static void describe(Block block, LndReloader.WayBack wayBack) {
        String previous = wayBack.previousVersion();
        if (previous != null) {
            block.put("previous_version", previous)
                    .put("probation_seconds_left", wayBack.probationLeft().toSeconds());
        }
        block.putIfPresent("rolled_back_because", wayBack.lastCause());
    }

    private static Block describe(Block block, Reload reload) {
        return block.put("from_version", reload.fromVersion())
                .put("to_version", reload.toVersion())
                .put("connections", reload.connections())
                .put("transfers", reload.transfers())
                .put("pause_us", TimeUnit.MICROSECONDS.convert(reload.pause()));
    }
}
