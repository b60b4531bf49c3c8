package io.lnet.router.policy;

import io.lnet.api.NetId;
import io.lnet.api.config.NiConfig;
import io.lnet.api.policy.PolicyNames;
import io.lnet.api.policy.SelectionPolicy;
import io.lnet.internal.admin.PolicyReport;
import io.lnet.internal.admin.SelectionException;
import io.lnet.internal.config.RouterConfig;
import io.lnet.internal.config.SelectionConfig;
import io.lnet.internal.config.UdspRule;
import io.lnet.internal.host.RouterPlatform;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The installed policies, the administrator's choices, and so the policy of each net. Only the control loop may call,
 * except where a method says otherwise.
 */
public final class Policies {
    private static final Logger LOG = LoggerFactory.getLogger(Policies.class);

    /** Bundles start in any order, so a configured policy is missed only after this many seconds. */
    private static final int PATIENCE_TICKS = 20;

    private final RouterPlatform platform;
    private final Sandbox sandbox;
    private final List<LoopPolicy> guards = new ArrayList<>();
    private final List<Watchdog> watchdogs = new ArrayList<>();

    /** The oldest first. */
    private final List<InstalledPolicy> installed = new ArrayList<>();

    private final Map<String, Long> setAsideCounts = new HashMap<>();
    private final Map<NetId, String> netChoices = new HashMap<>();
    private List<NetId> nets = List.of();
    private @Nullable String nodeChoice;
    private long ticks;
    private volatile Assignment assignment = Assignment.NONE;

    public Policies(RouterPlatform platform, RouterConfig config) {
        this.platform = platform;
        sandbox = new Sandbox(platform);
        reconfigure(config);
        for (int loop = 0; loop < platform.loops().size(); loop++) {
            guards.add(new LoopPolicy(loop, platform, this));
            watchdogs.add(new Watchdog(loop, guards.get(loop)));
        }
    }

    public void reconfigure(RouterConfig config) {
        nets = config.nis().stream().map(NiConfig::net).distinct().toList();
        nodeChoice = config.selection().policy();
        netChoices.clear();
        netChoices.putAll(config.selection().netPolicies());
        netChoices.keySet().retainAll(nets);
        assign();
    }

    /** The choices in force, beside these rules. */
    public SelectionConfig choices(List<UdspRule> udsp) {
        return new SelectionConfig(nodeChoice, netChoices, udsp);
    }

    /** Any thread may call. */
    public LoopPolicy on(int loop) {
        return guards.get(loop);
    }

    /** Any thread may call. */
    public Assignment assignment() {
        return assignment;
    }

    public void add(SelectionPolicy policy) {
        InstalledPolicy each = new InstalledPolicy(policy);
        installed.add(each);
        startTrial(each);
    }

    /** Completes when no loop is in a call to it, or will make one. */
    public CompletableFuture<Void> remove(SelectionPolicy policy) {
        installed.removeIf(each -> each.isOf(policy));
        assign();
        return CompletableFuture.allOf(platform.loops().stream()
                .map(loop -> CompletableFuture.runAsync(() -> {}, loop))
                .toArray(CompletableFuture<?>[]::new));
    }

    /** See {@link io.lnet.internal.admin.Selection#choose}. */
    public CompletableFuture<Void> choose(String name, @Nullable NetId net) {
        if (net != null && !nets.contains(net)) {
            return CompletableFuture.failedFuture(
                    new SelectionException(net + " is not a local net; the local nets are " + join(nets.stream())));
        }
        if (name.equals(PolicyNames.DEFAULT)) {
            record(null, net);
            return CompletableFuture.allOf();
        }
        if (approvedNamed(name) == null) {
            named(name).filter(InstalledPolicy::mayBeTriedAgain).toList().forEach(this::startTrial);
        }
        return CompletableFuture.allOf(installed.stream()
                        .filter(each -> each.mayTurnOutToBe(name))
                        .map(InstalledPolicy::trial)
                        .toArray(CompletableFuture<?>[]::new))
                .thenRun(() -> {
                    if (approvedNamed(name) == null) {
                        throw new SelectionException(whyNot(name));
                    }
                    record(name, net);
                });
    }

    public PolicyReport report() {
        Map<NetId, PolicyReport.Use> uses = new LinkedHashMap<>();
        nets.forEach(net -> uses.put(net, new PolicyReport.Use(netChoices.get(net), nameOf(approvedFor(net)))));
        return new PolicyReport(
                new PolicyReport.Use(nodeChoice, nameOf(approvedFor(null))),
                Collections.unmodifiableMap(uses),
                installed.stream()
                        .map(each -> each.status(setAsideCounts.getOrDefault(each.name(), 0L)))
                        .sorted(Comparator.comparing(PolicyReport.Policy::name))
                        .toList());
    }

    /** Once a second. */
    public void tick() {
        watchdogs.forEach(watchdog -> watchdog.look(this));
        if (++ticks == PATIENCE_TICKS) {
            Stream.concat(Stream.ofNullable(nodeChoice), netChoices.values().stream())
                    .distinct()
                    .filter(name -> named(name).findAny().isEmpty())
                    .forEach(name -> LOG.warn("The fallback stands in for a chosen policy: {}", whyNot(name)));
        }
    }

    /** Takes effect at once. Any loop may call. */
    void setAside(ApprovedPolicy approved, Fault fault) {
        if (!approved.dismiss()) {
            return;
        }
        platform.control().execute(() -> {
            LOG.error("Policy {} is set aside: {}{}", approved.name(), fault.reason(), fault.trace());
            setAsideCounts.merge(approved.name(), 1L, Long::sum);
            installed.stream()
                    .filter(each -> approved.equals(each.approved()))
                    .forEach(each -> each.setAside(fault.reason()));
            assign();
        });
    }

    private void startTrial(InstalledPolicy each) {
        each.startTrial(sandbox, guards.size(), this::assign);
    }

    private void record(@Nullable String name, @Nullable NetId net) {
        if (net == null) {
            nodeChoice = name;
        } else if (name == null) {
            netChoices.remove(net);
        } else {
            netChoices.put(net, name);
        }
        assign();
    }

    private void assign() {
        List<Assignment.NetPolicy> policies = new ArrayList<>();
        for (NetId net : nets) {
            ApprovedPolicy approved = approvedFor(net);
            if (approved != null) {
                policies.add(new Assignment.NetPolicy(net.value(), approved));
            }
        }
        if (!policies.equals(assignment.policies())) {
            assignment = new Assignment(assignment.term() + 1, List.copyOf(policies));
            LOG.info("Selection policies: {}", join(nets.stream().map(net -> nameOf(approvedFor(net)) + " on " + net)));
        }
    }

    /** Of several that claim to be the default, the first by name is, so that the order of starting decides nothing. */
    private @Nullable ApprovedPolicy approvedFor(@Nullable NetId net) {
        String name = net != null && netChoices.containsKey(net) ? netChoices.get(net) : nodeChoice;
        if (name == null) {
            name = installed.stream()
                    .filter(each -> each.isDefault() && each.approved() != null)
                    .map(InstalledPolicy::name)
                    .sorted()
                    .findFirst()
                    .orElse(null);
        }
        return name == null ? null : approvedNamed(name);
    }

    /** Of several with one name, the newest that may serve does. */
    private @Nullable ApprovedPolicy approvedNamed(String name) {
        return named(name)
                .map(InstalledPolicy::approved)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private Stream<InstalledPolicy> named(String name) {
        return installed.reversed().stream().filter(each -> each.name().equals(name));
    }

    private String whyNot(String name) {
        return named(name)
                .findFirst()
                .map(each -> "policy " + name + " is refused: " + each.reason())
                .orElseGet(() -> "no policy is named '" + name + "'; "
                        + (installed.isEmpty()
                                ? "none is installed"
                                : "the known ones are "
                                        + join(installed.stream()
                                                .map(InstalledPolicy::name)
                                                .distinct()
                                                .sorted())));
    }

    private static String nameOf(@Nullable ApprovedPolicy approved) {
        return approved == null ? PolicyNames.FALLBACK : approved.name();
    }

    private static String join(Stream<?> items) {
        return items.map(String::valueOf).collect(Collectors.joining(", "));
    }
}
