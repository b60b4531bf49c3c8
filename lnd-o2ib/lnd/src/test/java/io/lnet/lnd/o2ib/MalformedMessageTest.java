package io.lnet.lnd.o2ib;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Errno;
import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.lnd.o2ib.wire.FrameType;
import io.lnet.testkit.lnd.RecordedMessage;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class MalformedMessageTest extends SceneFixture {
    private static Arguments damaged(String cause, int position, int value) {
        return row(cause, peer -> {
            byte[] bytes = peer.encode(FrameType.IMMEDIATE, peer.putHeader(8), frame -> {});
            bytes[position] = (byte) value;
            peer.sendBytes(bytes);
        });
    }

    private static Arguments row(String cause, Consumer<ScriptedPeer> script) {
        return Arguments.of(cause, script);
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                row("shorter than its header", peer -> peer.sendBytes(new byte[47])),
                damaged("bad magic", 0, 0),
                damaged("unknown version", 4, 0x13),
                damaged("a version other than", 4, 0x11),
                damaged("unknown message type", 6, 0xD8),
                damaged("CONNREQ sent as data", 6, 0xC0),
                damaged("CONNACK sent as data", 6, 0xC1),
                damaged("too many credits", 7, 1),
                damaged("claims a length of 129", 8, 129),
                damaged("claims a length of 119", 8, 119),
                damaged("bad checksum", 12, 1),
                damaged("a NID other than", 16, 99),
                damaged("a stamp other than", 31, 99),
                damaged("a NID other than", 32, 99),
                damaged("a stamp other than", 47, 99),
                damaged("unknown LNet message type 4", 72, 4),
                damaged("is too short for", 76, 9),
                row("the limit is", peer -> peer.send(FrameType.PUT_REQ, peer.putHeader(Header.MTU + 1), frame -> {})),
                row("fragment count of 0", peer -> peer.send(FrameType.PUT_ACK, frame -> frame.descriptor(1, 0))),
                row("fragment count of 258", peer -> peer.send(FrameType.PUT_ACK, frame -> frame.descriptor(1, 258))),
                row(
                        "fragment count of 2",
                        peer -> peer.send(
                                FrameType.PUT_ACK, ack -> ack.descriptor(1, 2).length(84))),
                row("a GET_REQ holds a PUT", peer -> peer.send(FrameType.GET_REQ, peer.putHeader(1), peer.sink(1))),
                row(
                        "a GET_REQ holds a GET",
                        peer -> peer.send(FrameType.GET_REQ, peer.getHeader(1).destination(new Nid(5)), peer.sink(1))),
                row("PUT_NAK with unknown cookie", peer -> peer.finish(FrameType.PUT_NAK, -1, 0)),
                row("PUT_DONE with unknown cookie", peer -> peer.finish(FrameType.PUT_DONE, 0, 0)),
                row(
                        "GET_DONE with unknown cookie",
                        peer -> peer.finish(
                                FrameType.GET_DONE, peer.requestPut(LARGE).sinkCookie(), 0)),
                row("PUT_DONE with unknown cookie", peer -> {
                    long cookie = peer.requestPut(LARGE).sinkCookie();
                    peer.finish(FrameType.PUT_DONE, cookie, -Errno.EIO);
                    peer.requestPut(LARGE);
                    peer.finish(FrameType.PUT_DONE, cookie, -Errno.EIO);
                }),
                row("sent without a credit", peer -> {
                    for (int i = 0; i < 8; i++) {
                        peer.requestPut(LARGE);
                    }
                    peer.sendImmediate(1);
                }));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faults")
    void itClosesThatConnectionWithOneLogLineAndTouchesNoOther(String cause, Consumer<ScriptedPeer> script) {
        TestNode node = scene.node(1).start();
        TestNode bystander = scene.node(6).start();
        bystander.put(node.nid, 1).assertOk();
        ScriptedPeer peer = scene.peer(2);
        peer.connect(node.nid, 8);

        script.accept(peer);

        assertThat(peer.isConnected()).isFalse();
        assertThat(scene.log()).singleElement().asString().contains(peer.nid.toString(), cause);
        assertThat(node.counter("protocol_errors")).isOne();
        assertThat(node.downReports).containsExactly(Scene.nid(2));
        bystander.put(node.nid, LARGE).assertOk();
        assertThat(bystander.counter("established")).isOne();
    }

    @Test
    void aCookieIsGoodOnlyOnItsOwnConnection() {
        TestNode node = scene.node(1).start();
        ScriptedPeer owner = scene.peer(2);
        ScriptedPeer other = scene.peer(6);
        owner.connect(node.nid, 8);
        other.connect(node.nid, 8);
        RecordedMessage put = node.put(owner.nid, LARGE);

        other.finish(FrameType.PUT_NAK, owner.expect(FrameType.PUT_REQ).cookie(), 0);

        assertThat(other.isConnected()).isFalse();
        assertThat(put.ends).isZero();
    }

    @Test
    void aFloodOfThemIsNotAFloodInTheLog() {
        TestNode node = scene.node(1).start();
        ScriptedPeer peer = scene.peer(2);
        for (int i = 0; i < 60; i++) {
            peer.connect(node.nid, 8);
            peer.sendBytes(new byte[1]);
        }
        assertThat(node.counter("protocol_errors")).isEqualTo(60);
        assertThat(scene.log()).hasSizeBetween(1, 20);
    }
}
