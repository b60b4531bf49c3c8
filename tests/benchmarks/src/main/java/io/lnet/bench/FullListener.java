package io.lnet.bench;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** A listener whose backlog is full, so that the kernel leaves every SYN to it unanswered, as a host that is off does. */
final class FullListener implements AutoCloseable {
    private static final int BACKLOG = 1;
    private static final int CONNECT_LIMIT_MS = 10_000;

    private final ServerSocket listener = new ServerSocket();

    FullListener(InetSocketAddress address) throws IOException {
        try {
            listener.bind(address, BACKLOG);
            // Linux queues one more than the backlog, and a connection keeps its place after it has been reset.
            for (int i = 0; i <= BACKLOG; i++) {
                try (Socket filler = new Socket()) {
                    filler.setSoLinger(true, 0);
                    filler.connect(listener.getLocalSocketAddress(), CONNECT_LIMIT_MS);
                }
            }
        } catch (IOException e) {
            listener.close();
            throw e;
        }
    }

    int port() {
        return listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
