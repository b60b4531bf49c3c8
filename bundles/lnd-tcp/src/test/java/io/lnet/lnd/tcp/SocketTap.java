package io.lnet.lnd.tcp;

import io.lnet.api.ErrnoException;
import io.lnet.api.io.EventLoop;
import io.lnet.api.io.Listener;
import io.lnet.api.io.Pipe;
import io.lnet.api.io.Platform;
import io.lnet.api.io.Sockets;
import io.lnet.api.io.StreamSocket;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Stands between the LND and a simulated host's sockets, for errors and options that the simulation does not have. */
final class SocketTap implements Sockets {
    final List<String> options = new ArrayList<>();
    int connectErrno;
    int writeErrno;

    private final Platform host;

    SocketTap(Platform host) {
        this.host = host;
    }

    Platform platform() {
        return (Platform) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Platform.class},
                (proxy, method, arguments) ->
                        method.getName().equals("sockets") ? this : pass(host, method, arguments));
    }

    @Override
    public Listener listen(EventLoop loop, InetSocketAddress address, int backlog, Consumer<StreamSocket> acceptor)
            throws ErrnoException {
        return host.sockets().listen(loop, address, backlog, socket -> acceptor.accept(tapped(socket)));
    }

    @Override
    public StreamSocket connect(InetSocketAddress local, InetSocketAddress remote) throws ErrnoException {
        if (connectErrno != 0) {
            throw new ErrnoException("connect", connectErrno);
        }
        return tapped(host.sockets().connect(local, remote));
    }

    @Override
    public Pipe openPipe() throws ErrnoException {
        return host.sockets().openPipe();
    }

    private StreamSocket tapped(StreamSocket socket) {
        return (StreamSocket) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {StreamSocket.class}, (proxy, method, arguments) -> {
                    String name = method.getName();
                    if (name.equals("keepAlive") || name.equals("typeOfService") || name.equals("bufferSizes")) {
                        options.add(name + Arrays.toString(arguments));
                    }
                    return name.equals("write") && writeErrno != 0 ? -writeErrno : pass(socket, method, arguments);
                });
    }

    private static Object pass(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
