package io.lnet.lnetctl.command;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.api.Nid;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.Management;
import io.lnet.internal.observe.Grouping;
import io.lnet.internal.observe.TrafficAccounts;
import io.lnet.internal.observe.TrafficReport;
import io.lnet.lnetctl.client.Reply;
import io.lnet.lnetctl.doctor.Finding;
import io.lnet.lnetctl.doctor.HostLimits;
import io.lnet.lnetctl.doctor.Observation;
import io.lnet.lnetctl.doctor.PathChecks;
import io.lnet.lnetctl.yaml.Block;
import io.lnet.lnetctl.yaml.Layout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        description = {
            "Watch for 3 s, and say what is wrong, the worst first, with the evidence and the remedy.",
            "The status is 0 if nothing is, 2 for warnings, and 3 for faults."
        })
final class DoctorCommand implements Callable<Integer> {
    private static final int WARNING_STATUS = 2;
    private static final int FAULT_STATUS = 3;
    private static final int PAUSES = 4;
    private static final Duration PAUSE = Duration.ofMillis(750);
    private static final Duration PING_PATIENCE = Duration.ofSeconds(2);

    /** None of them shows a payload, a key, a job or a user of the file system. */
    private static final List<String> BUNDLED = List.of(
            "events --limit 10000",
            "stats show",
            "net show -v 5",
            "route show -v",
            "routing show",
            "lnd show",
            "policy list",
            "fault drop show",
            "fault delay show",
            "traffic show --by peer",
            "traffic show --by op",
            "export --backup",
            "peer show -v 5");

    @Option(
            names = "--bundle",
            paramLabel = "FILE",
            description = "Also save what a bug report needs, as text with no payloads or keys.")
    @Nullable
    String bundle;

    private final Invocation invocation;
    private final Function<List<String>, Reply> commands;

    DoctorCommand(Invocation invocation, Function<List<String>, Reply> commands) {
        this.invocation = invocation;
        this.commands = commands;
    }

    @Override
    public Integer call() {
        Optional<HostLimits> host = invocation.findService(HostLimits.class);
        List<Finding> findings = observe().findings(host);
        if (findings.isEmpty() && !invocation.isJson()) {
            invocation.out().println("doctor: nothing is wrong");
        } else {
            invocation.print(Layout.COMPACT, document(findings));
        }
        if (bundle != null) {
            new ConfigFiles(invocation).write(bundle, bundled(findings, host));
        }
        if (findings.isEmpty()) {
            return 0;
        }
        return findings.getFirst().severity() == Finding.Severity.FAULT ? FAULT_STATUS : WARNING_STATUS;
    }

    private Observation observe() {
        Optional<TrafficAccounts> accounts =
                invocation.findService(TrafficAccounts.class).filter(any -> bundle == null);
        Optional<TrafficReport> jobsBefore = accounts.map(DoctorCommand::jobs);
        List<Observation.Sample> samples = new ArrayList<>(List.of(sample()));
        while (samples.size() <= PAUSES) {
            if (!invocation.flushAndPause(PAUSE)) {
                throw new CommandFailure(Errno.EINTR, "the command was interrupted");
            }
            samples.add(sample());
        }
        String heaviestJob = jobsBefore
                .flatMap(before -> jobs(accounts.orElseThrow()).since(before).rows().stream()
                        .findFirst())
                .map(TrafficReport.Row::key)
                .orElse("");
        return new Observation(
                samples,
                ping(PathChecks.suspects(samples.getLast())),
                heaviestJob,
                invocation.config(),
                invocation.manage(Management::forwarding),
                invocation.ask(Administration::routes),
                invocation.manage(Management::faults),
                invocation.ask(Administration::mistakes));
    }

    private static TrafficReport jobs(TrafficAccounts accounts) {
        return Invocation.await(accounts.report(Grouping.JOB), Invocation.PATIENCE);
    }

    private Observation.Sample sample() {
        return new Observation.Sample(
                invocation.console().nowNs(),
                invocation.ask(Administration::statistics),
                invocation.ask(Administration::internalErrors),
                invocation.ask(Administration::routing),
                invocation.ask(Administration::nis),
                invocation.ask(Administration::peers),
                invocation.ask(Administration::paths));
    }

    private Map<Nid, Integer> ping(List<Nid> suspects) {
        Map<Nid, CompletableFuture<Integer>> pings = new HashMap<>();
        suspects.forEach(nid -> pings.put(
                nid, invocation.router().ping(nid, PING_PATIENCE).handle((answer, failure) -> errnoOf(failure))));
        return suspects.stream()
                .collect(Collectors.toMap(
                        nid -> nid,
                        nid -> Invocation.await(Objects.requireNonNull(pings.get(nid)), Invocation.PATIENCE)));
    }

    private static int errnoOf(@Nullable Throwable failure) {
        return switch (failure) {
            case null -> 0;
            case ErrnoException refusal -> refusal.errno();
            case CompletionException wrapped when wrapped.getCause() != null -> errnoOf(wrapped.getCause());
            default -> Errno.EIO;
        };
    }

    private static Block document(List<Finding> findings) {
        return new Block()
                .put(
                        "doctor",
                        findings,
                        finding -> new Block()
                                .put(finding.severity().name().toLowerCase(Locale.ROOT), finding.problem())
                                .put("evidence", finding.evidence())
                                .put("remedy", finding.remedy()));
    }

    private String bundled(List<Finding> findings, Optional<HostLimits> host) {
        Block facts = new Block();
        host.ifPresent(limits -> limits.facts().forEach(facts::putWord));
        StringBuilder text = new StringBuilder(Layout.COMPACT.write(
                new Block().put("bundle version", 1).put("host", facts).putAll(document(findings))));
        for (String command : BUNDLED) {
            Reply reply = commands.apply(List.of(command.split(" ")));
            text.append("--- # lnetctl ")
                    .append(command)
                    .append('\n')
                    .append(reply.out())
                    .append(reply.err());
        }
        return text.toString();
    }
}
