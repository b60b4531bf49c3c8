package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.NiStatus;
import io.lnet.internal.selftest.AdapterSelftest;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import java.net.Inet4Address;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "adapter",
        description = {
            "Connect the RDMA device of an o2ib NI to itself, try what the router depends on, and measure it.",
            "It takes about five seconds, and uses none of the NI's connections, buffers or event loops."
        })
final class SelftestAdapterCommand implements Callable<Integer> {
    /** Each check that hangs gives up after 20 s. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    @Parameters(paramLabel = "NI", description = "Its NID, address or interface.")
    String name = "";

    private final Invocation invocation;

    SelftestAdapterCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() {
        Nid wanted = name.contains("@") ? Nid.parse(name) : null;
        NiStatus ni = invocation.ask(Administration::nis).stream()
                .filter(each -> each.config().net().type() == NetType.O2IB)
                .filter(each -> NetCommands.isNamed(each, null, wanted == null ? name : null, wanted))
                .findFirst()
                .orElseThrow(() -> new CommandFailure(Errno.ENOENT, "there is no local o2ib NI " + name));
        Nid nid = ni.nid();
        String provider = ni.lndTunables().get("provider");
        if (nid == null || provider == null) {
            throw new CommandFailure(Errno.ENETDOWN, ni.config().label() + " is pending: " + ni.reason());
        }
        AdapterSelftest.Report report = Invocation.await(
                invocation.service(AdapterSelftest.class).run(provider, (Inet4Address) nid.ipAddress()), PATIENCE);
        invocation.print(Layout.CLASSIC, new Block().put("adapter", blockOf(nid, report)));
        return report.hasPassed() ? 0 : Failures.NODE_STATUS;
    }

    private static Block blockOf(Nid nid, AdapterSelftest.Report report) {
        Block block = new Block().put("nid", nid.toString());
        report.facts().forEach(block::putWord);
        Block checks = new Block();
        report.checks()
                .forEach(check ->
                        checks.put(check.name(), check.failure().isEmpty() ? "pass" : "FAIL: " + check.failure()));

        return block.put("checks", checks)
                .put("figures", Block.of(report.figures()))
                .put("verdict", report.hasPassed() ? "pass" : "FAIL");
    }
}
