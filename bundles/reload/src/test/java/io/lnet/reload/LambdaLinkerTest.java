package io.lnet.reload;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class LambdaLinkerTest {
    public static final class Sample implements LongFunction<String> {
        public static int calls;

        @Override
        public String apply(long number) {
            Supplier<String> text = () -> ++calls + ":" + number;
            UnaryOperator<String> strip = String::strip;
            return strip.apply(" " + text.get());
        }
    }

    private static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    @Test
    @SuppressWarnings("unchecked")
    void eachLambdaCanBeLinkedWithoutRunningAndThenWorksAsBefore() throws Exception {
        Class<?> woven = new Loader()
                .define(LambdaLinker.withFactories(
                        bytesOf(Sample.class), getClass().getClassLoader()));

        LambdaLinker.link(woven);

        assertThat(woven.getDeclaredMethods())
                .filteredOn(method -> method.getName().startsWith("lambdaFactory$"))
                .hasSize(2);
        assertThat(((LongFunction<String>) woven.getConstructor().newInstance()).apply(7))
                .isEqualTo("1:7");
    }

    @Test
    void aClassWithoutLambdasIsLeftAsItIs() throws IOException {
        byte[] bytes = bytesOf(Loader.class);

        assertThat(LambdaLinker.withFactories(bytes, getClass().getClassLoader()))
                .isSameAs(bytes);
    }

    private static byte[] bytesOf(Class<?> type) throws IOException {
        try (InputStream in = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return in.readAllBytes();
        }
    }
}
