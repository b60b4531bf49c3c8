package io.lnet.lnd.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.lnd.tcp.transfer.Frames;
import io.lnet.lnd.tcp.wire.ConnectionRequest;
import io.lnet.lnd.tcp.wire.ConnectionType;
import io.lnet.lnd.tcp.wire.Cookies;
import io.lnet.lnd.tcp.wire.Frame;
import io.lnet.lnd.tcp.wire.Hello;
import io.lnet.testkit.lnd.RecordedMessage;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Messages that Lustre sent are decoded, and then built again from the decoded fields alone. */
class CaptureTest {
    private static final Nid CLIENT = Nid.parse("10.77.1.20@tcp");
    private static final Nid ROUTER = Nid.parse("10.77.1.10@tcp");

    @Test
    void connectionRequestsEncodeAsLustreSentThem() throws Exception {
        for (byte[] captured : captured("request")) {
            assertThat(ConnectionRequest.decode(Wire.whole(captured)).target()).isEqualTo(ROUTER);
            assertThat(new ConnectionRequest(ROUTER).encode()).isEqualTo(captured);
        }
    }

    @Test
    void hellosEncodeAsLustreSentThem() throws Exception {
        Set<ConnectionType> types = EnumSet.noneOf(ConnectionType.class);
        for (byte[] captured : captured("hello")) {
            Hello hello = Hello.decode(Wire.whole(captured));
            types.add(hello.type());
            assertThat(List.of(hello.source(), hello.destination())).containsExactlyInAnyOrder(CLIENT, ROUTER);
            Hello ours =
                    Hello.of(Hello.V3, hello.source(), hello.destination(), hello.sourceIncarnation(), hello.type());
            assertThat(ours.encode()).isEqualTo(captured);
        }
        assertThat(types).containsExactly(ConnectionType.CONTROL, ConnectionType.BULK_IN, ConnectionType.BULK_OUT);
    }

    @Test
    void framesEncodeAsLustreSentThem() throws Exception {
        Set<String> kinds = new LinkedHashSet<>();
        for (byte[] captured : captured("frame")) {
            MemorySegment in = MemorySegment.ofArray(captured);
            long cookie0 = Frame.cookie0(in, 0, false);
            long cookie1 = Frame.cookie1(in, 0, false);
            RecordedMessage message = null;
            if (Frame.type(in, 0, false) == Frame.LNET) {
                Header header = new Header().readFrom(in, Frame.NOOP_BYTES);
                header.validate();
                message = new RecordedMessage(rebuilt(header), ROUTER);
                kinds.add(cookie0 == 0 ? header.type().name() : "zero-copy request");
            } else {
                kinds.add(cookie1 == Cookies.KEEPALIVE ? "keepalive" : "zero-copy ACK");
            }
            assertThat(Frames.headersOf(message, Frame.checksum(in, 0, false), cookie0, cookie1))
                    .isEqualTo(captured);
        }
        assertThat(kinds)
                .containsExactlyInAnyOrder(
                        "ACK", "PUT", "GET", "REPLY", "keepalive", "zero-copy request", "zero-copy ACK");
    }

    private static Header rebuilt(Header in) {
        Header out = switch (in.type()) {
            case ACK -> new Header().asAck(in.matchBits(), in.keptLength());
            case PUT ->
                new Header().asPut(in.portal(), in.matchBits(), in.offset(), in.headerData(), in.payloadLength());
            case GET -> new Header().asGet(in.portal(), in.matchBits(), in.offset(), in.sinkLength());
            case REPLY -> new Header().asReply(in.payloadLength());
        };
        return out.destination(in.destination())
                .source(in.source())
                .pids(in.destinationPid(), in.sourcePid())
                .handle(in.handleInterface(), in.handleObject());
    }

    private static List<byte[]> captured(String kind) throws IOException {
        try (InputStream in = CaptureTest.class.getResourceAsStream("lustre-2.17.hex")) {
            List<byte[]> messages = new String(in.readAllBytes(), StandardCharsets.US_ASCII)
                    .lines()
                    .filter(line -> line.startsWith(kind + " "))
                    .map(line -> HexFormat.of().parseHex(line.substring(kind.length() + 1)))
                    .toList();
            assertThat(messages).isNotEmpty();
            return messages;
        }
    }
}
