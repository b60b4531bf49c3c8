package io.lnet.network.site;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the objects that change, among all that can be reached from a root, by comparing their fields between looks. */
final class Writes {
    private final Object root;
    private final IdentityHashMap<Object, String> written = new IdentityHashMap<>();
    private IdentityHashMap<Object, List<Object>> last;

    /** Compares by identity, as a field does. */
    private static final class Reference {
        private final Object target;

        Reference(Object target) {
            this.target = target;
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public boolean equals(Object other) {
            return other instanceof Reference reference && reference.target == target;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(target);
        }
    }

    private record Reached(Object object, String name) {}

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            if (!isProduct(type)) {
                return List.of();
            }
            List<Field> fields = new ArrayList<>(get(type.getSuperclass()));
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    fields.add(field);
                }
            }
            return fields;
        }
    };

    Writes(Object root) {
        this.root = root;
        last = new IdentityHashMap<>();
        look();
    }

    /** Each object that differed between two looks, with the name of a field that leads to it. */
    IdentityHashMap<Object, String> written() {
        return written;
    }

    void look() {
        IdentityHashMap<Object, List<Object>> now = new IdentityHashMap<>();
        ArrayDeque<Reached> queue = new ArrayDeque<>(List.of(new Reached(root, "root")));
        while (!queue.isEmpty()) {
            Reached next = queue.removeFirst();
            if (!now.containsKey(next.object())) {
                List<Object> state = stateOf(next, queue);
                now.put(next.object(), state);
                if (!state.equals(last.getOrDefault(next.object(), state))) {
                    written.put(next.object(), next.name());
                }
            }
        }
        last = now;
    }

    private static List<Object> stateOf(Reached reached, ArrayDeque<Reached> queue) {
        List<Object> state = new ArrayList<>();
        for (Field field : FIELDS.get(reached.object().getClass())) {
            try {
                state.add(follow(field.get(reached.object()), field.getName(), queue));
            } catch (IllegalAccessException e) {
                throw new LinkageError(field.toString(), e);
            }
        }
        contentsOf(reached.object()).forEach(value -> state.add(follow(value, reached.name(), queue)));
        return state;
    }

    private static Object follow(Object value, String name, ArrayDeque<Reached> queue) {
        boolean isAtomic = value instanceof AtomicInteger || value instanceof AtomicLong;
        if (value == null
                || value instanceof Boolean
                || value instanceof Character
                || (value instanceof Number && !isAtomic)) {
            return value;
        }
        queue.addLast(new Reached(value, name));
        return new Reference(value);
    }

    /** The JDK's classes are closed to reflection, so those that hold state are read through their methods. */
    private static Stream<?> contentsOf(Object object) {
        return switch (object) {
            case Collection<?> collection -> collection.stream();
            case Map<?, ?> map -> map.values().stream();
            case AtomicInteger number -> Stream.of(number.get());
            case AtomicLong number -> Stream.of(number.get());
            case LongAdder number -> Stream.of(number.sum());
            case AtomicBoolean flag -> Stream.of(flag.get());
            case AtomicReference<?> reference -> Stream.ofNullable(reference.get());
            case AtomicLongArray array -> IntStream.range(0, array.length()).mapToObj(array::get);
            case AtomicReferenceArray<?> array ->
                IntStream.range(0, array.length()).mapToObj(array::get);
            case long[] array -> Stream.of(Arrays.hashCode(array));
            case int[] array -> Stream.of(Arrays.hashCode(array));
            case byte[] array -> Stream.of(Arrays.hashCode(array));
            case Object[] array -> Arrays.stream(array);
            default -> Stream.empty();
        };
    }

    /** The simulator stands for the kernel and the threads, and is one thing to all loops. */
    private static boolean isProduct(Class<?> type) {
        return type.getName().startsWith("io.lnet.") && !type.getName().startsWith("io.lnet.testkit.");
    }
}
