package io.lnet.lnd.o2ib.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.api.message.ProtocolViolation;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CapturedMessagesTest {
    static List<String> captured() throws IOException {
        try (InputStream in = CapturedMessagesTest.class.getResourceAsStream("lustre-messages.hex")) {
            return new String(in.readAllBytes(), StandardCharsets.US_ASCII)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .toList();
        }
    }

    @ParameterizedTest(name = "message {index}")
    @MethodSource("captured")
    void aMessageFromLustreEncodesAgainByteForByte(String line) throws ProtocolViolation {
        byte[] original = bytesOf(line);
        byte[] again = switch (line.substring(0, line.indexOf(' '))) {
            case "REJECT" -> Reject.decode(original).encode(ByteOrder.LITTLE_ENDIAN);
            case "CONNREQ", "CONNACK" -> Hello.decode(original).encode(ByteOrder.LITTLE_ENDIAN, false);
            default -> encodeAgain(original);
        };
        assertThat(again).isEqualTo(original);
    }

    @Test
    void theFieldsMeanWhatTheNodesWereConfiguredWith() throws IOException, ProtocolViolation {
        Hello request = Hello.decode(first("CONNREQ"));
        assertThat(new Nid(request.sourceNid())).hasToString("10.77.2.30@o2ib");
        assertThat(new Nid(request.destinationNid())).hasToString("10.77.2.10@o2ib");
        assertThat(request.limits()).isEqualTo(new Limits(8, 257, 4096));
        assertThat(Hello.decode(first("CONNACK")).destinationStamp()).isEqualTo(request.sourceStamp());

        Reject reject = Reject.decode(first("REJECT"));
        assertThat(reject.reason()).isEqualTo(Reject.Reason.MSG_QUEUE_SIZE);
        assertThat(reject.limits().queueDepth()).isEqualTo(8);

        Frame ack = view(first("PUT_ACK"));
        assertThat(ack.descriptorBytes()).isEqualTo(16_384);
        assertThat(ack.cookie()).isEqualTo(view(first("PUT_REQ")).cookie());
        assertThat(view(first("GET_DONE")).cookie())
                .isEqualTo(view(first("GET_REQ")).cookie());
        assertThat(view(first("PUT_DONE")).status()).isEqualTo(16_384);
    }

    private static byte[] encodeAgain(byte[] original) throws ProtocolViolation {
        Frame in = view(original);
        byte[] again = new byte[in.length()];
        MemorySegment target = MemorySegment.ofArray(again);
        Frame out = new Frame()
                .start(target, 0, in.type(), in.order())
                .credits(in.credits())
                .source(in.sourceNid(), in.sourceStamp())
                .destination(in.destinationNid(), in.destinationStamp());
        Header header = new Header();
        if (in.type().fixedBytes() >= Frame.PAYLOAD_AT) {
            header.readFrom(MemorySegment.ofArray(original), Frame.LNET_HEADER_AT)
                    .validate();
            header.writeTo(target, Frame.LNET_HEADER_AT);
        }
        switch (in.type()) {
            case IMMEDIATE -> {
                System.arraycopy(original, Frame.PAYLOAD_AT, again, Frame.PAYLOAD_AT, header.payloadLength());
                out.length(Frame.PAYLOAD_AT + header.payloadLength());
            }
            case PUT_REQ, GET_REQ -> out.cookie(in.cookie());
            case PUT_ACK -> out.cookie(in.cookie()).sinkCookie(in.sinkCookie());
            default -> out.cookie(in.cookie()).status(in.status());
        }
        if (in.type().hasDescriptor()) {
            out.descriptor(in.key(), in.fragmentCount());
            for (int i = 0; i < in.fragmentCount(); i++) {
                out.fragment(i, in.fragmentAddress(i), in.fragmentBytes(i));
            }
        }
        return again;
    }

    private static Frame view(byte[] bytes) throws ProtocolViolation {
        return new Frame().read(MemorySegment.ofArray(bytes), 0, bytes.length);
    }

    private static byte[] first(String kind) throws IOException {
        return bytesOf(captured().stream()
                .filter(line -> line.startsWith(kind + " "))
                .findFirst()
                .orElseThrow());
    }

    private static byte[] bytesOf(String line) {
        return HexFormat.of().parseHex(line.substring(line.indexOf(' ') + 1));
    }
}
