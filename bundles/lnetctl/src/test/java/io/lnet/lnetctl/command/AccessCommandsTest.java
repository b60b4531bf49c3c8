package io.lnet.lnetctl.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.config.GlobalKey;
import io.lnet.api.config.Origin;
import io.lnet.internal.admin.DropReason;
import io.lnet.internal.config.BufferCounts;
import io.lnet.internal.config.RouteConfig;
import io.lnet.internal.config.RouterConfig;
import io.lnet.router.Router;
import io.lnet.testkit.traffic.Operation;
import io.lnet.testkit.traffic.TrafficClient;
import io.lnet.testkit.traffic.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccessCommandsTest extends ObservedSite {
    private static final String FAR = "127.3.0.2@tcp3";

    private static final int BURST = 24;

    private boolean reaches(Router from) {
        long before = served.report().messages();
        send(from, Workload.of(Operation.UNACKNOWLEDGED_PUT, 100).withCount(1));
        network.advance(Duration.ofSeconds(2));
        return served.report().messages() > before;
    }

    @Test
    void allowingSomeClosesANetToTheRestAndADenialPrevails() {
        ok("access add --net tcp2 --allow " + ONE);
        assertThat(List.of(reaches(one), reaches(two))).containsExactly(true, false);

        ok("access add --net tcp[1-2] --allow tcp* --deny " + ONE);
        assertThat(List.of(reaches(one), reaches(two))).containsExactly(false, true);
        assertThat(dropped(DropReason.ACCESS_DENIED)).isEqualTo(2);
        assertThat(run("doctor").out()).contains(ONE + " is denied access");

        ok("access del --net tcp[1-2]");
        ok("access del --net tcp2 --allow " + ONE);
        assertThat(List.of(reaches(one), reaches(two))).containsExactly(true, true);
    }

    /** A node that forwards for a far one. This router has no route through it. */
    private Router behindAnotherRouter(Consumer<Router> prepare) {
        Router other = start(
                network.addHost(1),
                RouterConfig.of(ni("127.1.0.7@tcp1"), ni("127.3.0.1@tcp3"))
                        .withRouting(true)
                        .withRoutes(route("tcp2", "127.1.0.1@tcp1")));
        Router far = start(
                network.addHost(1),
                RouterConfig.of(ni(FAR))
                        .with(GlobalKey.ALIVE_ROUTER_CHECK_INTERVAL, 0)
                        .withRoutes(new RouteConfig(SERVER.net(), Nid.parse("127.3.0.1@tcp3"), 2, 0, Origin.PROGRAM)));
        network.advance(Duration.ofSeconds(3));
        prepare.accept(other);
        return far;
    }

    @Test
    void aNeighbourThatSaysItForwardsMaySendForOthersFromItsFirstMessageAndWhileItDrains() {
        List<Router> others = new ArrayList<>();
        Router far = behindAnotherRouter(others::add);
        assertThat(reaches(far)).isTrue();

        network.await(others.getFirst().management().drain(true));
        network.advance(Duration.ofSeconds(2));

        assertThat(reaches(far)).isTrue();
    }

    @Test
    void aNeighbourThatSaysItDoesNotForwardCannotSendUnderAnotherNidUnlessItIsAGateway() {
        Router far =
                behindAnotherRouter(other -> network.await(other.management().drain(true)));

        assertThat(reaches(far)).isFalse();
        assertThat(dropped(DropReason.FORGED_SOURCE)).isOne();
        assertThat(run("doctor").out()).contains("127.1.0.7@tcp1 sends under another node's NID", FAR);

        ok("route add --net tcp3 --gateway 127.1.0.7@tcp1");
        assertThat(reaches(far)).isTrue();
    }

    @Test
    void aDeniedNodeGainsNothingBySayingThatItForwards() {
        Router far = behindAnotherRouter(other -> {});
        ok("access add --net tcp2 --allow " + FAR);
        assertThat(reaches(far)).isFalse();

        ok("route add --net tcp3 --gateway 127.1.0.7@tcp1");
        assertThat(reaches(far)).isTrue();
    }

    @Test
    void aRoutersFirstBurstIsNotLostWhileItsAnswerIsOnItsWay() {
        Router far = behindAnotherRouter(other -> network.delay("127.1.0.7", Duration.ofMillis(50)));

        send(
                far,
                Workload.of(Operation.UNACKNOWLEDGED_PUT, 100)
                        .withConcurrency(64)
                        .withCount(1000));
        network.advance(Duration.ofSeconds(5));

        assertThat(served.report().messages()).isEqualTo(1000);
    }

    @Test
    void aBurstUnderAnotherNidThatIsTooLongToHoldIsNotForwardedBeforeTheAnswer() {
        Router far = behindAnotherRouter(other -> {
            network.await(other.management().drain(true));
            network.delay("127.1.0.7", Duration.ofMillis(300));
        });

        send(
                far,
                Workload.of(Operation.UNACKNOWLEDGED_PUT, 8).withConcurrency(64).withCount(6000));
        network.advance(Duration.ofSeconds(10));

        assertThat(served.report().messages()).isZero();
        assertThat(dropped(DropReason.FORGED_SOURCE)).isEqualTo(6000);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100, MIB})
    void aPoolThatIsTooSmallForABurstLetsNoForgedMessageThrough(int bytes) {
        sendBurstThroughSmallPools(bytes, true);

        assertThat(served.report().messages()).isZero();
        assertThat(dropped(DropReason.FORGED_SOURCE)).isEqualTo(BURST);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100, MIB})
    void aPoolThatIsTooSmallForARoutersFirstBurstLosesNoneOfIt(int bytes) {
        sendBurstThroughSmallPools(bytes, false);

        assertThat(served.report().messages()).isEqualTo(BURST);
        assertThat(served.report().errors().first()).isEmpty();
        assertThat(network.await(router.administration().routing()).loops())
                .flatMap(pools -> List.of(pools.tiny(), pools.small(), pools.large()))
                .allMatch(pool -> pool.available() == pool.max());
    }

    private void sendBurstThroughSmallPools(int bytes, boolean neighbourDeniesForwarding) {
        network.await(router.management().update(config -> config.withBuffers(new BufferCounts(4, 4, 4))));
        Router far = behindAnotherRouter(other -> {
            network.await(other.management().drain(neighbourDeniesForwarding));
            network.delay("127.1.0.7", Duration.ofMillis(300));
        });
        Workload burst = Workload.of(Operation.UNACKNOWLEDGED_PUT, bytes)
                .withConcurrency(BURST)
                .withCount(BURST);
        TrafficClient.start(far.endpoint(), network::nowNs, SERVER, burst);
        network.advance(Duration.ofSeconds(30));
    }

    @Test
    void aRouterThatHasAlreadySaidThatItForwardsIsNotAskedAgain() {
        Router far = behindAnotherRouter(other -> {
            ok("discover 127.1.0.7@tcp1");
            ok("fault drop add -s 127.1.0.7@tcp1 -d 127.1.0.1@tcp1 -m REPLY -r 1");
        });

        assertThat(reaches(far)).isTrue();
    }
}
