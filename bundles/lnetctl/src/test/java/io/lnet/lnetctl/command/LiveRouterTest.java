package io.lnet.lnetctl.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.config.LustreFormat;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.Management;
import io.lnet.internal.config.ConfigSource;
import io.lnet.lnd.tcp.TcpLnd;
import io.lnet.lnetctl.client.Reply;
import io.lnet.router.Router;
import io.lnet.testkit.sim.Settling;
import io.lnet.testkit.sim.SimulatedNetwork;
import io.lnet.testkit.sim.SimulatedPlatform;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands on real routers in a simulated network: a client, the router and a server. */
class LiveRouterTest {
    private static final String CONF = "options lnet networks=\"tcp(eth0),tcp1(eth1)\" forwarding=enabled\n";
    private static final Nid SERVER = Nid.parse("10.1.0.2@tcp1");

    private final SimulatedNetwork network = new SimulatedNetwork(988);
    private final ScriptedConsole console = new ScriptedConsole();
    private final LustreFormat format = new LustreFormat();
    private final List<SimulatedPlatform> hosts = new ArrayList<>();
    private final Router router = start(CONF, "10.0.0.1", "10.1.0.1", "10.0.1.1", "fd00::1");
    private final Router client = start("options lnet networks=tcp(eth0) routes=\"tcp1 10.0.0.1@tcp\"", "10.0.0.2");
    private final Lnetctl lnetctl = new Lnetctl(Services.of(
            Settling.of(network, Administration.class, router.administration()),
            Settling.of(network, Management.class, router.management()),
            (HostNames) name -> new InetAddress[] {
                InetAddress.ofLiteral("fd00::9"), InetAddress.ofLiteral(name.equals("oss1") ? "10.1.0.2" : "10.9.9.9")
            },
            format));

    @BeforeEach
    void startServer() {
        start("options lnet networks=tcp1(eth0) routes=\"tcp 10.1.0.1@tcp1\"", "10.1.0.2");
        network.advance(Duration.ofSeconds(3));
        console.onPause = time -> {
            network.advance(time);
            return true;
        };
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            net add -n tcp --if eth2 --cred 64             | net show -v       | credits: 64               | net del --nid 10.0.1.1@tcp
            net add --nid 10.0.1.1@tcp2                    | net show          | nid: 10.0.1.1@tcp2        | net del --net tcp2
            net add -n tcp2 --if FD00:0::1                 | net show          | nid: fd00::1@tcp2         | net del -n tcp2 -i fd00::0:1
            net add -n tcp --if eth3                       | net show          | nid: fd00::1@tcp          | net del --nid fd00::1@tcp
            route add -n tcp7 -g fd00::8/127@tcp           | route show        | gateway: fd00::9@tcp      | route del -n tcp7
            peer add -k fd00::7@tcp -n 10.0.0.7@tcp        | peer show         | primary nid: fd00::7@tcp  | peer del -k fd00::7@tcp
            udsp add --dst fd00::/64@tcp --priority 3      | udsp show         | fd00::/64@tcp             | udsp del --idx 0
            lnet configure --large                         | global show       | prefer_ipv6: 1            | set prefer_ipv6 0
            net add -n tcp2 -i eth9 --allow-pending        | net show          | status: pending           | net del -n tcp2 -i eth9
            net set --net tcp1 --peer-credits 32           | net show -v       | peer_credits: 32          | net set -a -c 8
            net set --nid 10.0.0.1@tcp --health 500        | debug recovery -l | nid-0: 10.0.0.1@tcp       | net set -a -t 1000
            route add -n tcp7 -g 10.0.0.[8-9]@tcp --hop 2  | route show -v     | 10.0.0.9@tcp hop: 2       | route del -n tcp7
            peer add -k 10.0.0.7@tcp -n 10.0.[1-2].7@tcp   | peer show         | nid: 10.0.2.7@tcp         | peer del -k 10.0.0.7@tcp
            peer set --nid 10.0.0.2@tcp --state 0          | peer show         | state: down               | peer set --all --state 1
            set large 77                                   | routing show      | large: 77                 | set large_buffers 0
            set retry_count 5                              | global show       | retry_count: 5            | set retry 2
            udsp add --src tcp1 --priority 3               | net show -v 4     | net priority: 3           | udsp del --idx 0
            udsp add --src 10.0.0.1@tcp --dst *@tcp        | peer show -v 4    | NID-0: 10.0.0.1@tcp       | udsp del --all
            fault drop add -s *@tcp -d tcp1 -r 9 -m put    | fault drop show   | fa_msg_mask: 2 da_rate: 9 | fault drop del -s *@tcp -d tcp1
            fault delay add -s tcp -d tcp1 -i 5 -l 2       | fault delay show  | la_latency: 2             | fault delay del --all
            drain                                          | routing show      | enable: 0                 | set routing 1
            """)
    void aChangeShowsUntilItIsUndone(String change, String show, String sign, String undo) {
        String before = ok("export --backup");

        ok(change);
        assertThat(flat(show)).contains(sign);

        ok(undo);
        assertThat(flat(show)).doesNotContain(sign);
        assertThat(ok("export --backup")).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            net add --net tcp5 --if eth2,nope0        | -100 | nope0
            net add --net o2ib --if fd00::1           | -22  | only tcp nets
            net add -n tcp5 -i a@b --allow-pending    | -22  | not an interface's name
            net set --all --peer-timeout 86401        | -22  | takes 0 to 86400
            route add --net lo --gateway 10.0.0.9@tcp | -22  | lo cannot be routed to
            net add --net tcp5 --if fd00:::1          | -22  | not an IPv6 address
            net add --net tcp --if eth0               | -17  | configured already
            net add --net tcp --if eth2 --tunable x=1 | -22  | x: unknown LND tunable
            net del --net tcp --if eth0,eth7          | -2   | eth7
            route add -n tcp7 -g 10.9.9.9@tcp3        | -113 | 10.9.9.9@tcp3
            route del -n tcp7                         | -2   | no route to tcp7
            peer del -k 10.9.9.9@tcp                  | -2   | no peer
            set health_sensitivity 5000               | -22  | from 0 to 1000
            set event_loops 7                         | -22  | until the router restarts
            udsp add --src tcp                        | -22  | give --priority
            fault drop add -s tcp -d tcp1             | -22  | a rate or an interval
            config apply empty                        | -22  | no local NI
            config apply half                         | -22  | until the router restarts
            config apply typo                         | -22  | tcp(eth0) works and would be given up for tcp(eht0)
            """)
    void aRefusalNamesItsCauseAndChangesNothing(String command, int errno, String cause) {
        console.write("empty", "routing:\n  enable: 1\n");
        console.write("typo", CONF.replace("eth0", "eht0"));
        console.write("half", "options lnet networks=tcp2(eth2) accept_port=999\n");
        String before = ok("export --backup");

        Reply reply = run(command);

        assertThat(reply.status()).isEqualTo(234);
        assertThat(reply.err()).contains("errno: " + errno + "\n", cause);
        assertThat(ok("export --backup")).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"export --backup", "export"})
    void exportingImportingAndExportingGivesTheSameText(String export) {
        ok("peer add -k 10.0.0.2@tcp");
        ok("route add -n tcp7 -g 10.0.0.2@tcp");
        ok("udsp add --src tcp --priority 1");
        ok("peer add -k 10.1.0.2@tcp1");
        String first = ok(export);
        console.write("-", first);

        ok("import");
        assertThat(run("import -")).isEqualTo(new Reply(0, "", ""));

        assertThat(ok(export)).isEqualTo(first);
    }

    @Test
    void theTunablesThatAnLndDeclaresAreListedAndCompleted() {
        assertThat(flat("lnd tunables o2ib"))
                .startsWith("lnd: - name: o2ib")
                .contains("key: service", "1..65535", "default: 987")
                .doesNotContain("splice");
        assertThat(flat("complete -- net set --tunable spl")).contains("splice=");
    }

    @Test
    void aFragmentIsAddedShownAndDeleted() {
        console.files.put("f", "route:\n  - net: tcp7\n    gateway: 10.0.0.9@tcp\n".getBytes(StandardCharsets.UTF_16));

        ok("import f");
        assertThat(flat("import --show f")).startsWith("route: - net: tcp7");
        ok("import --del f");

        assertThat(ok("route show") + ok("udsp show")).isEmpty();
    }

    @Test
    void applyMakesTheChangesThatDiffShows() {
        console.write("f", CONF.replace("tcp1(eth1)", "tcp2(eth2)").replace("\n", " large_router_buffers=512\n"));
        String diff = flat("config diff f");

        assertThat(diff).contains("del: net tcp1(eth1)", "add: net tcp2(eth2)", "from: large: 1024 to: large: 512");
        assertThat(flat("config apply f")).isEqualTo(diff);
        ok("config save g");
        assertThat(ok("config diff g")).isEqualTo("changes: []\n");
    }

    @Test
    void aConfigurationThatTheNextStartWouldRefuseIsNotSaved() {
        ok("config save g");
        ok("net add -n tcp2 -i eth9 --allow-pending --conns-per-peer 500");

        assertThat(run("config save g").err()).contains("conns_per_peer", "from 0 to 127");
        assertThat(flat("config diff g")).contains("del: net tcp2(eth9)");
    }

    @Test
    void aDrainForwardsAndNamesTheSendersUntilItIsIdle() {
        crossRouter();
        Reply impatient = run("drain --timeout 0");
        assertThat(impatient.out()).contains("state: draining", "nid: 10.0.0.2@tcp");
        assertThat(impatient.err()).contains("errno: -110");

        long startNs = network.nowNs();
        assertThat(flat("drain --wait")).contains("state: drained", "yet_to_notice: []");
        assertThat(Duration.ofNanos(network.nowNs() - startNs)).isLessThanOrEqualTo(Duration.ofSeconds(2));
    }

    @Test
    void aDrainOutlastsApplyIsNotSavedAsConfigurationAndShowsInTop() {
        console.write("f", CONF);
        ok("drain");

        assertThat(run("config apply f").err()).contains("stays drained");
        assertThat(flat("routing show")).contains("enable: 0");
        assertThat(flat("export --backup")).contains("enable: 1");
        assertThat(ok("top")).contains("DRAINED");
    }

    @Test
    void aWorkingNiIsGivenUpForAPendingOneOnlyOnRequest() {
        console.write("f", CONF.replace("eth0", "eth9"));
        int connections = network.acceptedConnections();

        assertThat(run("config apply f").err()).contains("--allow-pending");
        assertThat(crossRouter()).isTrue();
        assertThat(network.acceptedConnections()).isEqualTo(connections);

        assertThat(flat("config apply --allow-pending f")).contains("del: net tcp(eth0)", "add: net tcp(eth9)");
        assertThat(flat("net show")).contains("status: pending");
    }

    @Test
    void aMistypedInterfaceBesideTheRightNidIsRefusedToo() {
        ok("net add --nid 10.0.1.1@tcp2");
        console.write("f", "net: [{net type: tcp2, local NI(s): [{nid: 10.0.1.1@tcp2, interfaces: {0: eht2}}]}]\n");

        assertThat(run("import f").err()).contains("nothing was changed", "eht2 does not have the address 10.0.1.1");
    }

    @Test
    void diffComparesWhatNisAreAndNotHowTheyWereSpelt() {
        console.write("-", ok("export"));
        ok("import");
        console.write("same", CONF);
        console.write("byAddress", CONF.replace("eth0", "10.0.0.1"));
        console.write("slower", CONF + "options ksocklnd sock_timeout=70\n");

        assertThat(flat("config diff same")).doesNotContain(": net ");
        assertThat(flat("config diff byAddress")).doesNotContain(": net ");
        assertThat(flat("config diff slower")).contains("from: timeout: 50 to: timeout: 70");
    }

    @Test
    void aNewNetTakesItsDefaultsFromTheModuleOptions() {
        console.write("f", CONF + "options ksocklnd peer_credits=48 conns_per_peer=3\n");
        ok("config apply f");

        ok("net add --net tcp5 --if eth2 --credits 512");

        assertThat(flat("net show --net tcp5 -v")).contains("peer_credits: 48", "conns_per_peer: 3", " credits: 512");
    }

    @Test
    void turningRoutingOnEndsTheWaitForADrain() {
        crossRouter();
        console.onPause = time -> ok("set routing 1").isEmpty();

        assertThat(run("drain --wait").err()).contains("routing was turned on again");
    }

    @Test
    void topAndRouterstatShowTheRatesOfTheInterval() {
        crossRouter();
        ok("stats reset");
        assertThat(ok("routerstat")).endsWith("F 0/0 D 0/0\n");
        console.onPause = time -> crossRouter();

        assertThat(flat("top")).contains("forwarded 2 0.00 2", "10.0.0.2@tcp up 1000 1 1 8");
    }

    @Test
    void pingAndDiscoverReachAPeer() {
        assertThat(ok("ping --source 10.1.0.1@tcp1 --json " + SERVER)).isEqualTo("""
                {"ping": [{"primary nid": "10.1.0.2@tcp1", "Multi-Rail": true, "peer_ni": [{"nid": "10.1.0.2@tcp1"}]}]}
                """);
        assertThat(flat("discover " + SERVER)).startsWith("discover: - primary nid: " + SERVER);
        assertThat(ok("peer show -v 3 -n " + SERVER)).contains("peer state: 273");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    peer add -k 10.9.0.1@tcp -n 10.9.0.[2-3]@tcp | peer add -k 10.9.0.1@tcp -n 10.9.0.[2-4]@tcp | 10.9.0.4@tcp
    peer add -k 10.9.0.1@tcp                     | peer add -k 10.9.0.1@tcp                     | 10.9.0.1@tcp
    route add -n tcp7 -g 10.0.0.[7-8]@tcp        | route add -n tcp7 -g 10.0.0.[7-9]@tcp        | 10.0.0.9@tcp
    net set --all --conns-per-peer 3             | net set --all --conns-per-peer -1            | conns_per_peer: 3
    global show -v                               | net add --net tcp3 --if eth1[0,1],eth2       | CPT: "[0,1]"
    """)
    void aScriptMayRepeatItself(String first, String second, String exported) {
        ok(first);
        ok(second);

        assertThat(ok("export --backup")).containsOnlyOnce("routing:").contains(exported);
    }

    @Test
    void aPeerNeedsAPrimaryNidThatIsNoGateway() {
        ok("route add -n tcp7 -g 10.0.0.2@tcp");

        assertThat(run("peer add --nid 10.9.1.1@tcp").err()).contains("--prim_nid");
        assertThat(run("peer add -k 10.0.0.2@tcp").err()).contains("is a gateway");
    }

    @Test
    void aNodeIsPingedByNameAndThePingIsResent() {
        ok("fault drop add -s 10.1.0.1@tcp1 -d *@tcp1 -m GET -r 1 -e local_timeout");
        assertThat(run("ping oss1@tcp1").status()).isEqualTo(255);
        assertThat(flat("stats show")).contains("resend_count: 2", "failed_resends: 1");

        ok("fault drop del --all");
        assertThat(flat("ping oss1@tcp1")).contains("primary nid: " + SERVER);
    }

    @Test
    void thisNodeAnswersItselfWithinTheRulesOfAnyOther() {
        assertThat(flat("discover 0@lo 10.0.0.1@tcp"))
                .contains("nid: 10.1.0.1@tcp1")
                .doesNotContain("errno");
        assertThat(run("ping --source 10.0.0.1@tcp 10.1.0.1@tcp1").status()).isEqualTo(255);

        ok("fault drop add -s *@tcp -d *@tcp -r 1");
        assertThat(run("ping 10.0.0.1@tcp").status()).isEqualTo(255);
    }

    @Test
    void aLinkThatHasJustGoneDownShowsAtOnce() {
        hosts.getFirst().setLink("eth1", false);

        assertThat(flat("net show -n tcp1")).contains("status: down");
    }

    @Test
    void anInterfacePrevailsOverTheNidOfAnotherNode() {
        console.write("f", "net: [{net type: tcp2, local NI(s): [{nid: 10.0.1.99@tcp2, interfaces: eth2}]}]");
        ok("import f");

        assertThat(flat("net show -n tcp2")).contains("nid: 10.0.1.1@tcp2 status: up");
    }

    @Test
    void aViewerMayShowButNotChangeOrUseFiles() {
        console.administrator = false;

        assertThat(ok("n sh")).contains("10.0.0.1@tcp");
        for (String command :
                List.of("n a -n tcp -i eth2", "set routing 0", "stats reset", "export f", "config diff f")) {
            assertThat(run(command).err()).contains("needs the role admin");
        }
    }

    @Test
    void completionOffersCommandsOptionsAndLiveValues() {
        assertThat(flat("complete -- rou")).isEqualTo("route routerstat routing ");
        assertThat(flat("complete -- fault drop add --he")).isEqualTo("--health_error --help ");
        assertThat(flat("complete -- n show --net t")).isEqualTo("tcp tcp1 ");
        assertThat(flat("complete -- ping 10.1")).isEqualTo(SERVER + " ");
    }

    private boolean crossRouter() {
        return network.await(client.administration().ping(SERVER, Duration.ofSeconds(5)))
                .multiRail();
    }

    private Reply run(String command) {
        return lnetctl.run(List.of(command.split(" ", -1)), console);
    }

    private String ok(String command) {
        Reply reply = run(command);
        assertThat(reply.status()).as("%s: %s", command, reply).isZero();
        return reply.out();
    }

    private String flat(String command) {
        return ok(command).replaceAll("\\s+", " ");
    }

    private Router start(String conf, String... addresses) {
        SimulatedPlatform host = network.addHost(2);
        hosts.add(host);
        for (int i = 0; i < addresses.length; i++) {
            host.addInterface("eth" + i, addresses[i]);
        }
        Router node = new Router(
                host, format.parse(List.of(new ConfigSource("conf", conf))).config());
        node.bind(new TcpLnd());
        network.runUntilIdle();
        return node;
    }
}
