package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import org.junit.jupiter.api.Test;

class FullListenerTest {
    @Test
    void aCallerIsNeitherAcceptedNorRefused() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (FullListener listener = new FullListener(new InetSocketAddress(loopback, 0));
                Socket caller = new Socket()) {
            assertThatThrownBy(() -> caller.connect(new InetSocketAddress(loopback, listener.port()), 300))
                    .isInstanceOf(SocketTimeoutException.class);
        }
    }
}
