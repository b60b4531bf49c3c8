package io.lnet.bench;

import io.lnet.testkit.traffic.ClientReport;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Pairs of nodes that send each other a workload until they are told to stop. */
final class SteadyLoad {
    private final List<TrafficClient> clients = new ArrayList<>();
    private final List<CompletableFuture<ClientReport>> runs = new ArrayList<>();

    /** Two nodes on either side of the router. */
    record Pair(Node tcp, Node o2ib) {}

    SteadyLoad(List<Pair> pairs, Workload workload) {
        for (Pair pair : pairs) {
            start(pair.tcp(), pair.o2ib(), workload);
            start(pair.o2ib(), pair.tcp(), workload);
        }
    }

    long bytes() {
        return clients.stream().mapToLong(client -> client.progress().bytes()).sum();
    }

    long messages() {
        return clients.stream()
                .mapToLong(client -> client.progress().messages())
                .sum();
    }

    /** Waits for that many more messages, and fails as soon as one goes wrong. */
    void advance(long messages) {
        long goal = messages() + messages;
        Waits.until(() -> messages() >= goal || runs.stream().anyMatch(CompletableFuture::isDone), "the load");
        if (messages() < goal) {
            stop();
        }
    }

    /** Fails unless every message arrived once and intact. */
    List<ClientReport> stop() {
        clients.stream().map(TrafficClient::stop).toList().forEach(ending -> Waits.result(ending, "the load"));
        return runs.stream().map(run -> Waits.result(run, "the load")).toList();
    }

    private void start(Node from, Node to, Workload workload) {
        CompletableFuture<TrafficClient> client = new CompletableFuture<>();
        runs.add(CompletableFuture.supplyAsync(
                () -> from.send(to, workload, client::complete), Thread::startVirtualThread));
        clients.add(Waits.result(client, "starting the load"));
    }
}
