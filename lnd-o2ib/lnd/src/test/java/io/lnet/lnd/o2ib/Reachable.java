package io.lnet.lnd.o2ib;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Counts the objects and collection entries of the project's own that an LND keeps alive. */
final class Reachable {
    private Reachable() {}

    static long countFrom(Object root) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> open = new ArrayDeque<>(List.of(root));
        long count = 0;
        while (!open.isEmpty()) {
            Object next = open.remove();
            count++;
            if (seen.add(next)) {
                partsOf(next).filter(Objects::nonNull).forEach(open::add);
            }
        }
        return count;
    }

    private static Stream<?> partsOf(Object whole) {
        return switch (whole) {
            case TestNode standIn -> Stream.empty();
            case Object[] array -> Arrays.stream(array);
            case Iterable<?> items -> StreamSupport.stream(items.spliterator(), false);
            case Map<?, ?> map -> map.values().stream();
            default ->
                whole.getClass().getName().matches("io\\.lnet\\.(lnd|iwarp|verbs|testkit\\.faults)\\..*")
                        ? Arrays.stream(whole.getClass().getDeclaredFields()).map(field -> valueOf(field, whole))
                        : Stream.empty();
        };
    }

    private static Object valueOf(Field field, Object owner) {
        try {
            field.setAccessible(true);
            return field.getType().isPrimitive() ? null : field.get(owner);
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }
}
