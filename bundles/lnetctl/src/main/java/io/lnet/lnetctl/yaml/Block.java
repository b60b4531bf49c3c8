package io.lnet.lnetctl.yaml;

import java.util.ArrayList;
import java.util.List;

/** An ordered YAML mapping. */
public final class Block {
    /** The value of one key. */
    sealed interface Value {}

    /** A value as it is written on its key's line. */
    record Scalar(String written) implements Value {}

    record Nested(Block block) implements Value {}

    record Items(List<Block> blocks) implements Value {}

    record Field(String writtenKey, Value value) {}

    private final List<Field> fields = new ArrayList<>();

    /** A list whose items are text under their numbers, as Lustre writes interfaces. */
    public static Block numbered(List<String> texts) {
        Block block = new Block();
        for (int i = 0; i < texts.size(); i++) {
            block.fields.add(new Field(Integer.toString(i), new Scalar(Scalars.text(texts.get(i)))));
        }
        return block;
    }

    public Block put(String key, long number) {
        return add(key, new Scalar(Long.toString(number)));
    }

    public Block put(String key, boolean flag) {
        return add(key, new Scalar(Boolean.toString(flag)));
    }

    /** Text that a parser reads back as the same text, whatever it holds. */
    public Block put(String key, String text) {
        return add(key, new Scalar(Scalars.text(text)));
    }

    /** A nested block, which is left out if it is empty. */
    public Block put(String key, Block block) {
        return block.fields.isEmpty() ? this : add(key, new Nested(block));
    }

    public Block put(String key, List<Block> items) {
        return add(key, items.isEmpty() ? new Scalar("[]") : new Items(items));
    }

    /** The item of one of Lustre's error lists. */
    public static Block error(String subject, int errno, String description, Layout layout) {
        return new Block()
                .add(subject, new Scalar(""))
                .put("errno", -errno)
                .add("descr", new Scalar(Scalars.description(description, layout == Layout.COMPACT)));
    }

    List<Field> fields() {
        return fields;
    }

    private Block add(String key, Value value) {
        fields.add(new Field(Scalars.text(key), value));
        return this;
    }
}
