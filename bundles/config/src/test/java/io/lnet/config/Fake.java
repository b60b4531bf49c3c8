package io.lnet.config;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;

/** Stands in for a large interface of which a test needs a method or two. */
public final class Fake {
    private Fake() {}

    public static <T> T of(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
