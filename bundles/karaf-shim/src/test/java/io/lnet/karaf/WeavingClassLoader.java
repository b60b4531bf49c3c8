package io.lnet.karaf;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.osgi.framework.hooks.weaving.WovenClass;
import org.osgi.framework.wiring.BundleWiring;

/** Loads Karaf's shell and utility classes through the weaver, as the framework does. */
final class WeavingClassLoader extends ClassLoader {
    final List<String> dynamicImports = new ArrayList<>();

    WeavingClassLoader() {
        super(WeavingClassLoader.class.getClassLoader());
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("org.apache.karaf.shell.") && !name.startsWith("org.apache.karaf.util.")) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        try (InputStream original = getResourceAsStream(name.replace('.', '/') + ".class")) {
            byte[] woven = weave(name, original.readAllBytes());
            return defineClass(name, woven, 0, woven.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private byte[] weave(String name, byte[] original) {
        AtomicReference<byte[]> bytes = new AtomicReference<>(original);
        new SubjectWeaver().weave(proxy(WovenClass.class, (_, method, arguments) -> switch (method.getName()) {
            case "getClassName" -> name;
            case "getBytes" -> bytes.get();
            case "setBytes" -> bytes.getAndSet((byte[]) arguments[0]);
            case "getDynamicImports" -> dynamicImports;
            case "getBundleWiring" -> proxy(BundleWiring.class, (_, _, _) -> this);
            default -> throw new UnsupportedOperationException(method.getName());
        }));
        return bytes.get();
    }

    private <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(getParent(), new Class<?>[] {type}, handler));
    }
}
