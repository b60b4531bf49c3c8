package io.lnet.bench;

import io.lnet.api.Nid;
import io.lnet.testkit.traffic.ClientReport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The router beside HAProxy and a direct connection, all driven by the bare generator. */
final class RelayBench {
    /** Enough for the scenario with the most messages in flight. */
    private static final int PEER_CREDITS = 64;

    private static final int CLIENTS = 32;
    private static final int SERVERS = 2;

    private final BenchOptions options;
    private final List<Way> ways = new ArrayList<>();

    /** Flows from every client to every server, and the process that they cross, if there is one. */
    private record Way(
            String name,
            Contender.Kind kind,
            List<BareRun.Flow> flows,
            @Nullable Child relay) {
        Sample measure(Scenario scenario, List<Exchange> cycle, Duration time) {
            rest(false);
            Duration before = cpuTime();
            List<BareRun.Flow> used = scenario.isFileSystem() ? flows : flows.subList(0, 1);
            ClientReport report = BareRun.run(used, cycle, scenario.workload().concurrency(), time);
            rest(true);
            return new Sample(report, cpuTime().minus(before));
        }

        /** A relay that never sleeps would take a processor from the others. */
        void rest(boolean isResting) {
            if (kind == Contender.Kind.POLLING_HAPROXY && relay != null) {
                relay.suspend(isResting);
            }
        }

        private Duration cpuTime() {
            return relay == null ? Duration.ZERO : relay.cpuTime();
        }
    }

    RelayBench(Testbed testbed, BenchOptions options, Wiring wiring, HaProxy haProxy) throws IOException {
        this.options = options;
        BareGenerator generator = testbed.start(() -> new BareGenerator(wiring));
        Tuning tuning = Tuning.withFreePorts(testbed, PEER_CREDITS).withConnsPerPeer(1);
        List<Nid> nids = Stream.of("tcp", "tcp1", "o2ib").map(wiring::relayNid).toList();
        RouterProcess router =
                new RouterProcess(testbed, tuning, nids, tuning.configuration(nids, ""), wiring.enterRelays());
        for (String net : List.of("tcp1", "o2ib")) {
            List<BareRun.Flow> flows =
                    generator.through(router, tuning, wiring.endNids("tcp", CLIENTS), wiring.endNids(net, SERVERS));
            ways.add(new Way("router, tcp to " + net, Contender.Kind.ROUTER, flows, router.child()));
        }

        List<Nid> clients = wiring.endNids("tcp", CLIENTS);
        List<Nid> servers = wiring.endNids("tcp1", SERVERS);
        InetAddress front = nids.getFirst().ipAddress();
        for (HaProxy.Threads threads :
                options.brief() ? List.of(HaProxy.Threads.ONE) : List.of(HaProxy.Threads.values())) {
            for (HaProxy.Mode mode : HaProxy.Mode.values()) {
                Testbed.Ports ports = testbed.freePorts();
                List<InetSocketAddress> fronts = List.of(
                        new InetSocketAddress(front, ports.first()), new InetSocketAddress(front, ports.second()));
                Child child = haProxy.start(
                        testbed,
                        wiring.enterRelays(),
                        mode,
                        threads,
                        fronts,
                        servers.stream().map(generator::listen).toList());
                ways.add(new Way(
                        HaProxy.name(mode, threads),
                        threads == HaProxy.Threads.POLLING ? Contender.Kind.POLLING_HAPROXY : Contender.Kind.HAPROXY,
                        generator.dial(clients, servers, fronts),
                        child));
                ways.getLast().rest(true);
            }
        }
        if (wiring.isLoopback()) {
            List<InetSocketAddress> addresses =
                    servers.stream().map(generator::listen).toList();
            ways.add(new Way(
                    "direct, no relay", Contender.Kind.DIRECT, generator.dial(clients, servers, addresses), null));
        }
    }

    Comparison compare(Scenario scenario) throws IOException {
        List<Exchange> cycle = scenario.exchanges();
        for (Way way : ways) {
            if (way.kind == Contender.Kind.ROUTER) {
                way.measure(scenario, scenario.warmUp(), options.warmUpTime());
            }
            Duration time = way.kind == Contender.Kind.ROUTER
                    ? options.sampleTime().multipliedBy(2)
                    : options.sampleTime().dividedBy(2);
            way.measure(scenario, cycle, time);
        }
        List<List<Sample>> samples = Rounds.interleave(
                options.relayRounds(),
                ways.stream()
                        .<Testbed.Starter<Sample>>map(
                                way -> () -> way.measure(scenario, cycle, options.relaySampleTime()))
                        .toList());
        return new Comparison(
                scenario,
                IntStream.range(0, ways.size())
                        .mapToObj(i -> new Comparison.Series(ways.get(i).name, ways.get(i).kind, samples.get(i)))
                        .toList());
    }
}
