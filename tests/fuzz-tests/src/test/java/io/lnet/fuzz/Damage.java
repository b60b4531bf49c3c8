package io.lnet.fuzz;

import io.lnet.api.lnd.Handover;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Copies handovers, with one of all their values spoilt. */
final class Damage {
    private enum Kind {
        DROPPED,
        OF_ANOTHER_TYPE,
        CHANGED
    }

    private final Kind kind;
    private final int amount;
    private int countdown;

    /** The data chooses the kind of damage, the value that suffers it, and what that becomes. */
    @SuppressWarnings("EnumOrdinal")
    Damage(byte[] data) {
        kind = Kind.values()[Script.byteAt(data, 0) % Kind.values().length];
        countdown = Script.byteAt(data, 1) + 256 * (Script.byteAt(data, 2) % 4);
        amount = (byte) Script.byteAt(data, 3);
    }

    boolean isDone() {
        return countdown < 0;
    }

    /** Whether a reader can always tell. A changed number may well make sense. */
    boolean isOfShape() {
        return kind != Kind.CHANGED;
    }

    Handover copyOf(Handover original) {
        Handover copy = new Handover();
        for (String key : original.keys()) {
            Object value = original.get(key, Object.class);
            if (countdown-- != 0) {
                copy.put(key, copyOfValue(value));
            } else if (kind == Kind.OF_ANOTHER_TYPE) {
                copy.put(key, value instanceof Boolean ? "true" : true);
            } else if (kind == Kind.CHANGED) {
                copy.put(key, changed(value));
            }
        }
        return copy;
    }

    private Object copyOfValue(Object value) {
        return switch (value) {
            case Handover child -> copyOf(child);
            case List<?> list -> list.stream().map(this::copyOfValue).toList();
            default -> value;
        };
    }

    private Object changed(Object value) {
        return switch (value) {
            case Long number -> number + amount;
            case Boolean flag -> !flag;
            case String text -> text + amount;
            case byte[] bytes -> Arrays.copyOf(bytes, Math.max(0, bytes.length + amount));
            case long[] numbers -> Arrays.copyOf(numbers, Math.max(0, numbers.length + amount));
            case List<?> list
            when !list.isEmpty() -> {
                List<Object> others = new ArrayList<>(list);
                Object chosen = others.remove(Math.floorMod(amount, list.size()));
                others.addAll(amount < 0 ? List.of() : List.of(chosen, chosen));
                yield others;
            }
            default -> value;
        };
    }
}
