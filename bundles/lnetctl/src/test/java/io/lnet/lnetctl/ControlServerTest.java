package io.lnet.lnetctl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.lnet.lnetctl.client.Client;
import io.lnet.lnetctl.client.ProcessConsole;
import io.lnet.lnetctl.client.Protocol;
import io.lnet.lnetctl.client.Reply;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ControlServerTest {
    private static final Duration AMPLE = Duration.ofMinutes(1);

    private final List<Closeable> opened = new ArrayList<>();

    @TempDir
    Path directory;

    @AfterEach
    void closeAll() throws IOException {
        for (Closeable closeable : opened) {
            closeable.close();
        }
    }

    @Test
    void theClientProcessRelaysOutputErrorsAndStatus() throws Exception {
        serve(AMPLE);
        Path classes = Path.of(
                Main.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        Process client = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Dlnet.data=" + directory,
                        "-cp",
                        classes.toString(),
                        Main.class.getName(),
                        "a b",
                        "",
                        "c\nd")
                .start();

        assertThat(new String(client.getInputStream().readAllBytes(), UTF_8)).isEqualTo("a b||c\nd");
        assertThat(new String(client.getErrorStream().readAllBytes(), UTF_8)).endsWith("é");
        assertThat(client.waitFor()).isEqualTo(3);
    }

    @Test
    void theSocketIsItsOwnersAndGoesWithTheServer() throws Exception {
        ControlServer server = serve(AMPLE);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(socket())))
                .isEqualTo("rw-------");

        server.close();

        assertThat(directory).isEmptyDirectory();
        assertThat(call("x").err()).startsWith("lnetctl: no router is running in " + directory);
    }

    @Test
    void whatAKilledRouterLeftIsReplaced() throws Exception {
        listenSilently(socket()).close();
        listenSilently(Files.createDirectory(directory.resolve(".lnetctl")).resolve("s"))
                .close();
        assertThat(call("x").err()).contains("no router is running");

        serve(AMPLE);

        assertThat(call("x").out()).isEqualTo("x");
    }

    @Test
    void aLiveSocketIsLeftAlone() throws Exception {
        serve(AMPLE);

        assertThatIOException().isThrownBy(() -> serve(AMPLE)).withMessageContaining("another router is serving");
        assertThat(call("x").out()).isEqualTo("x");
    }

    @Test
    void aFileInTheWayIsLeftAlone() throws IOException {
        Files.writeString(socket(), "precious");

        assertThatIOException().isThrownBy(() -> serve(AMPLE)).withMessageContaining("is not a socket");
        assertThat(socket()).hasContent("precious");
    }

    @Test
    void theLongestPathWorksAndALongerOneIsExplained() throws Exception {
        String name = "d".repeat(Protocol.MAX_PATH_BYTES - socket().toString().length() - 1);
        directory = Files.createDirectory(directory.resolve(name));
        serve(AMPLE);
        assertThat(call("x").out()).isEqualTo("x");

        directory = Files.createDirectory(directory.resolveSibling(name + "d"));
        assertThatIOException().isThrownBy(() -> serve(AMPLE)).withMessageContaining("Set LNET_DATA to a shorter one");
        assertThat(call("x").err()).contains("Set LNET_DATA to a shorter one");
    }

    @Test
    void aRequestOverTheLimitIsRefused() throws Exception {
        serve(AMPLE);
        String largest = "x".repeat(Protocol.MAX_REQUEST_BYTES - Integer.BYTES);

        assertThat(call(largest).out()).isEqualTo(largest);
        assertThat(call(largest + "x").err()).contains("exceed the limit");
        assertThat(call(largest.repeat(50)).err()).contains("exceed the limit");
    }

    @Test
    void anotherProtocolIsRefused() throws Exception {
        serve(AMPLE);
        SocketChannel channel = greeted();

        channel.write(ByteBuffer.wrap("net show\n".getBytes(UTF_8)));

        assertThat(Protocol.readCall(inputOf(channel))).isEqualTo(Protocol.Call.REPLY);
        assertThat(Protocol.readReply(inputOf(channel)).err()).contains("do not speak the same protocol");
    }

    @Test
    void aSilentClientIsDropped() throws Exception {
        serve(Duration.ZERO);

        assertThat(inputOf(greeted()).read()).isEqualTo(-1);
    }

    @Test
    void commandsBeyondTheLimitAreTurnedAwayUntilOneEnds() throws Exception {
        serve(AMPLE);
        SocketChannel first = greeted();
        for (int i = 1; i < ControlServer.MAX_COMMANDS; i++) {
            greeted();
        }
        assertThat(call("x")).isEqualTo(Reply.failure("the router is busy with 32 other commands"));

        first.shutdownOutput();
        assertThat(inputOf(first).read()).isEqualTo(-1);

        assertThat(call("x").out()).isEqualTo("x");
    }

    @Test
    void stoppingTheServerEndsItsConnections() throws Exception {
        ControlServer server = serve(Duration.ofDays(1));
        SocketChannel channel = greeted();

        server.close();

        assertThat(inputOf(channel).read()).isEqualTo(-1);
    }

    @Test
    void theClientGivesUpOnASuspendedRouter() throws Exception {
        opened.add(listenSilently(socket()));

        assertThat(Client.call(directory.toString(), List.of(), new ProcessConsole(List.of(), false), Duration.ZERO)
                        .err())
                .contains("does not answer");
    }

    private ControlServer serve(Duration transferLimit) throws IOException {
        ControlServer server = new ControlServer(
                directory.toString(),
                (arguments, console) -> new Reply(arguments.size(), String.join("|", arguments), "é"),
                transferLimit);
        opened.add(server);
        return server;
    }

    private Reply call(String argument) throws InterruptedException {
        return Client.call(directory.toString(), List.of(argument), new ProcessConsole(List.of(), false), AMPLE);
    }

    private SocketChannel greeted() throws IOException {
        SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket()));
        opened.add(channel);
        Protocol.readGreeting(inputOf(channel));
        return channel;
    }

    private Path socket() {
        return directory.resolve("lnetctl.sock");
    }

    private static ServerSocketChannel listenSilently(Path path) throws IOException {
        return ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(path));
    }

    private static DataInputStream inputOf(SocketChannel channel) {
        return new DataInputStream(Channels.newInputStream(channel));
    }
}
