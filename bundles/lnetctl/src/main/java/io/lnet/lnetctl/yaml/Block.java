package io.lnet.lnetctl.yaml;

import java.util.ArrayList;
import java.util.List;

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

    /** A nested block, which is left out if it is empty. */
    public Block put(String key, Block block) {
        return block.fields.isEmpty() ? this : add(key, new Nested(block));
    }

    public Block put(String key, List<Block> items) {
        return add(key, items.isEmpty() ? Scalar.literal("[]") : new Items(items));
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
