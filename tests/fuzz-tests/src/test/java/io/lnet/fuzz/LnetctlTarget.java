package io.lnet.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.config.FixedHost;
import io.lnet.internal.admin.Administration;
import io.lnet.internal.admin.Management;
import io.lnet.internal.config.ConfigFormat;
import io.lnet.internal.config.RouterConfig;
import io.lnet.lnetctl.client.Console;
import io.lnet.lnetctl.client.Reply;
import io.lnet.lnetctl.command.HostNames;
import io.lnet.lnetctl.command.Lnetctl;
import io.lnet.lnetctl.command.Services;
import io.lnet.testkit.sim.Settling;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.constraints.Size;

/**
 * Any command from the control socket, on a router in a simulated network. The first line is the command, and the rest is
 * any file that it reads. One that fails must say why and change nothing; what one changes must be fit to export.
 */
final class LnetctlTarget implements Target {
    private static final ConfigFormat FORMAT = FixedHost.format();

    /** It keeps every file off the disk, and ends a command at its first pause. */
    private record MemoryConsole(String file) implements Console {
        @Override
        public void print(String out, String err) {}

        @Override
        public byte[] read(String name) {
            return file.getBytes(UTF_8);
        }

        @Override
        public void write(String name, String text) {}

        @Override
        public boolean pause(Duration time) {
            return false;
        }

        @Override
        public Size screen() {
            return null;
        }

        @Override
        public long nowNs() {
            return 0;
        }
    }

    @Override
    public boolean accepts(byte[] input) {
        String[] parts = new String(input, UTF_8).split("\n", 2);
        try (Site site = new Site()) {
            site.router.platform.addInterface("eth2", "127.0.3.1");
            Management management = site.router.node.management();
            Lnetctl lnetctl = new Lnetctl(Services.of(
                    Settling.of(site.network, Administration.class, site.router.node.administration()),
                    Settling.of(site.network, Management.class, management),
                    (HostNames) name -> {
                        throw new UnknownHostException(name);
                    },
                    FORMAT));
            String before = FORMAT.write(site.network.await(management.config()));

            Reply reply =
                    lnetctl.run(List.of(parts[0].split(" ", -1)), new MemoryConsole(parts.length > 1 ? parts[1] : ""));

            RouterConfig after = site.network.await(management.config());
            if (!parts[0].contains("Exception")) {
                assertThat(reply.err()).doesNotContainPattern("java\\.[a-z.]+\\w+Exception");
            }
            if (reply.status() != 0) {
                assertThat(reply.out() + reply.err()).isNotBlank();
                assertThat(FORMAT.write(after)).as(reply.err()).isEqualTo(before);
            }
            ConfigTarget.assertExportReadsBack(after);
            return reply.status() == 0;
        }
    }

    @Override
    public List<byte[]> seeds() {
        return Stream.of(
                        "net show --net tcp -v 4 --json",
                        "net add --net tcp2 --if eth2 --peer-credits 64",
                        "net set --nid 127.0.1.1@tcp --health 500",
                        "net del --net o2ib",
                        "route add -n tcp7 -g 127.0.1.[8-9]@tcp --hop 2 --priority 1",
                        "peer add -k 127.0.1.7@tcp -n 127.0.[3-4].7@tcp",
                        "route add -n tcp8 -g fd00::8/127@tcp1",
                        "set retry_count 5",
                        "set large_buffers 77",
                        "udsp add --src tcp --priority 3 --idx 0",
                        "fault drop add -s *@tcp -d o2ib -r 9 -m put",
                        "peer show -v 5",
                        "limit add --nid 127.0.1.*@tcp --rate 1.5G",
                        "access add --net o2ib --allow tcp --deny 127.0.1.7@tcp",
                        "import -\nlimit: [{nid: tcp, rate: 5M}]\naccess: [{net: o2ib, allow: [tcp, tcp1]}]",
                        "ping --timeout 2 127.0.1.1@tcp",
                        "lctl which_nid 127.0.1.7@tcp 9@gni",
                        "lctl get_param -n nis peers routes buffers stats",
                        "export --backup",
                        "import -\nroute: [{net: tcp5, gateway: 127.0.1.4@tcp}]")
                .map(text -> text.getBytes(UTF_8))
                .toList();
    }
}
