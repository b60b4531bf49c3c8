package io.lnet.lnetctl.yaml;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An ordered YAML mapping. */
public final class Block {
    /** The value of one key. */
    sealed interface Value {}

    /** A value as it is written on its key's line, and as JSON. */
    record Scalar(String written, String json) implements Value {
        static Scalar literal(String literal) {
            return new Scalar(literal, literal);
        }

        static Scalar text(String text) {
            return new Scalar(Scalars.text(text), Json.quoted(text));
        }
    }

    record Nested(Block block) implements Value {}

    record Items(List<Block> blocks) implements Value {}

    record Field(Scalar key, Value value) {}

    private final List<Field> fields = new ArrayList<>();

    /** Numbers under their keys, in the map's order. */
    public static Block of(Map<String, ? extends Number> numbers) {
        Block block = new Block();
        numbers.forEach((key, number) -> block.put(key, number.longValue()));
        return block;
    }

    /** A list whose items are text under their numbers, as Lustre writes interfaces. */
    public static Block numbered(List<String> texts) {
        Block block = new Block();
        for (int i = 0; i < texts.size(); i++) {
            block.fields.add(new Field(new Scalar(Integer.toString(i), "\"" + i + "\""), Scalar.text(texts.get(i))));
        }
        return block;
    }

    /** Text under keys such as {@code nid-0} and {@code nid-1}. */
    public static Block numbered(String prefix, List<?> values) {
        Block block = new Block();
        for (int i = 0; i < values.size(); i++) {
            block.put(prefix + i, String.valueOf(values.get(i)));
        }
        return block;
    }

    /** A setting's value: a number if it is written as one, and text otherwise. */
    public Block putWord(String key, String word) {
        return word.matches("0|-?[1-9][0-9]{0,17}") ? put(key, Long.parseLong(word)) : put(key, word);
    }

    public Block put(String key, long number) {
        return add(key, Scalar.literal(Long.toString(number)));
    }

    public Block put(String key, boolean flag) {
        return add(key, Scalar.literal(Boolean.toString(flag)));
    }

    /** Text that a parser reads back as the same text, whatever it holds. */
    public Block put(String key, String text) {
        return add(key, Scalar.text(text));
    }

    /** Text that is left out if it is null. */
    public Block putIfPresent(String key, @Nullable Object text) {
        return text == null ? this : put(key, text.toString());
    }

    /** The constant's name, in lower case. */
    public Block put(String key, Enum<?> constant) {
        return put(key, constant.name().toLowerCase(Locale.ROOT));
    }

    /** A nested block, which is left out if it is empty. */
    public Block put(String key, Block block) {
        return block.fields.isEmpty() ? this : add(key, new Nested(block));
    }

    public Block put(String key, List<Block> items) {
        return add(key, items.isEmpty() ? Scalar.literal("[]") : new Items(items));
    }

    public <T> Block put(String key, List<T> things, Function<T, Block> item) {
        return put(key, things.stream().map(item).toList());
    }

    /** The item of one of Lustre's error lists. */
    public static Block error(String subject, int errno, String description, Layout layout) {
        return new Block()
                .add(subject, new Scalar("", "null"))
                .put("errno", -errno)
                .add(
                        "descr",
                        new Scalar(
                                Scalars.description(description, layout == Layout.COMPACT), Json.quoted(description)));
    }

    /** Appends the fields of another block. */
    public Block putAll(Block other) {
        fields.addAll(other.fields);
        return this;
    }

    List<Field> fields() {
        return fields;
    }

    private Block add(String key, Value value) {
        fields.add(new Field(Scalar.text(key), value));
        return this;
    }
}
