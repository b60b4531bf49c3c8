package io.lnet.config.yaml;

import io.lnet.api.config.ConfigException;
import io.lnet.api.config.Origin;
import io.lnet.api.config.Setting;
import io.lnet.config.text.Values;
import io.lnet.config.text.Warnings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** A key as it was written, its YAML value, and its place. */
record Entry(String key, Node node, Origin origin) {
    static final int MAX_VALUE_LENGTH = 4096;

    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");
    private static final List<String> NULLS = List.of("~", "null");

    static Entry of(String key, Node node, String file) {
        return new Entry(key, node, new Origin(file, YamlDocuments.lineOf(node.getStartMark())));
    }

    /** Keeps a file's text from breaking a log line or steering a terminal. */
    static String printable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll("?");
    }

    boolean isScalar() {
        return node instanceof ScalarNode;
    }

    boolean isEmpty() {
        return switch (node) {
            case ScalarNode scalar ->
                scalar.getValue().isEmpty() || (scalar.isPlain() && NULLS.contains(scalar.getValue()));
            case SequenceNode sequence -> sequence.getValue().isEmpty();
            case MappingNode mapping -> mapping.getValue().isEmpty();
            default -> false;
        };
    }

    Setting setting() {
        if (isEmpty()) {
            throw refuse("has no value");
        }
        if (!(node instanceof ScalarNode scalar)) {
            throw refuse("expected one value, not a list or a block");
        }
        return new Setting(key, checked(scalar.getValue()), origin);
    }

    /** The value as read by a parser that throws {@link IllegalArgumentException}. */
    <T> T parse(Function<String, T> parser) {
        Setting setting = setting();
        return Values.parse(setting, setting.value(), parser);
    }

    /** One list with the items of both. */
    Entry joinedWith(Entry other) {
        List<Node> nodes = new ArrayList<>();
        items().forEach(item -> nodes.add(item.node));
        other.items().forEach(item -> nodes.add(item.node));
        return new Entry(key, new SequenceNode(Tag.SEQ, nodes, FlowStyle.BLOCK), origin);
    }

    /** The items of a list, under this key. Anything else counts as a list of one. */
    List<Entry> items() {
        if (node instanceof SequenceNode sequence) {
            return sequence.getValue().stream()
                    .map(item -> of(key, item, origin.file()))
                    .toList();
        }
        return isEmpty() ? List.of() : List.of(this);
    }

    /** The keys below this one. Lustre writes some blocks as a list of blocks, whose keys are joined here. */
    List<Entry> children() {
        List<Entry> children = new ArrayList<>();
        for (Entry item : items()) {
            if (!(item.node instanceof MappingNode mapping)) {
                throw item.refuse("expected 'key: value' lines, with a space after each colon");
            }
            for (NodeTuple pair : mapping.getValue()) {
                Entry name = of(key, pair.getKeyNode(), origin.file());
                if (!(name.node instanceof ScalarNode scalar)) {
                    throw name.refuse("a key must be a word, not a list or a block");
                }
                children.add(new Entry(name.checked(scalar.getValue()), pair.getValueNode(), name.origin));
            }
        }
        return children;
    }

    ConfigException refuse(String cause) {
        return new ConfigException(origin, key, cause);
    }

    private String checked(String text) {
        if (text.length() > MAX_VALUE_LENGTH) {
            throw refuse("longer than the limit of " + MAX_VALUE_LENGTH + " characters");
        }
        String stripped = text.strip();
        if (UNPRINTABLE.matcher(stripped).find()) {
            throw refuse("'" + printable(stripped) + "' holds a control character");
        }
        return stripped;
    }

    void ignore(Warnings warnings, String why) {
        warnings.add(origin(), key(), "ignored: " + why);
    }
}
