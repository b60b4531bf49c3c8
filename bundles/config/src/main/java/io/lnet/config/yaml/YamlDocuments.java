package io.lnet.config.yaml;

import io.lnet.api.InputLimit;
import io.lnet.api.config.ConfigException;
import io.lnet.config.text.ConfigText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.comments.CommentLine;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Composes a file's YAML into nodes, within limits that keep the stack and the heap safe. */
final class YamlDocuments extends Composer {

    private static final Pattern KEY = Pattern.compile("[\\s-]*+([\\w][\\w ()-]{0,40}):");

    private final ConfigText text;
    private final int maxDepth = InputLimit.CONFIG_DEPTH.value();
    private final int maxNodes = InputLimit.CONFIG_NODES.value();
    private int depth;
    private int nodes;

    private YamlDocuments(LoadSettings settings, StreamReader reader, ConfigText text) {
        super(settings, new ParserImpl(settings, reader));
        this.text = text;
    }

    static List<Entry> of(ConfigText text) {
        LoadSettings settings = LoadSettings.builder()
                .setCodePointLimit(ConfigText.maxBytes() + 1)
                .build();
        StreamReader reader = new StreamReader(settings, text.text());
        List<Entry> documents = new ArrayList<>();
        try {
            new YamlDocuments(settings, reader, text)
                    .forEachRemaining(node -> documents.add(Entry.of("top level", node, text.file())));
        } catch (MarkedYamlEngineException e) {
            throw broken(text, e);
        } catch (YamlEngineException e) {
            throw new ConfigException(text.at(0), "YAML", String.valueOf(e.getMessage()));
        } catch (NumberFormatException e) {
            // The scanner lets this escape, for a character code that is too large.
            throw refuse(text, reader.getLine() + 1, "broken YAML: an escape names no character");
        }
        return documents;
    }

    static int lineOf(Optional<Mark> mark) {
        return mark.map(Mark::getLine).orElse(0) + 1;
    }

    @Override
    protected SequenceNode composeSequenceNode(Optional<Anchor> anchor) {
        descend();
        SequenceNode node = super.composeSequenceNode(anchor);
        depth--;
        return node;
    }

    @Override
    protected Node composeMappingNode(Optional<Anchor> anchor) {
        descend();
        Node node = super.composeMappingNode(anchor);
        depth--;
        return node;
    }

    @Override
    protected Node composeScalarNode(Optional<Anchor> anchor, List<CommentLine> comments) {
        count();
        return super.composeScalarNode(anchor, comments);
    }

    private void descend() {
        count();
        if (++depth > maxDepth) {
            throw refuseHere(
                    "nested deeper than the limit of " + maxDepth + " levels" + InputLimit.CONFIG_DEPTH.remedy());
        }
    }

    private void count() {
        if (++nodes > maxNodes) {
            throw refuseHere("the file has more than the limit of " + maxNodes + " keys and values"
                    + InputLimit.CONFIG_NODES.remedy());
        }
    }

    private ConfigException refuseHere(String cause) {
        return refuse(text, lineOf(parser.peekEvent().getStartMark()), cause);
    }

    private static ConfigException broken(ConfigText text, MarkedYamlEngineException e) {
        int line = lineOf(e.getProblemMark());
        String context = e.getContext() == null ? "" : e.getContext();
        // The scanner notices a missing quote or colon only further on; its context is where the mistake is.
        boolean noticedLate =
                context.contains("quoted scalar") || context.contains("simple key") || context.contains("flow");
        if (noticedLate && e.getContextMark().isPresent()) {
            line = lineOf(e.getContextMark());
        }
        String cause;
        if (text.line(line).matches(" *\t.*")) {
            cause = "indent with spaces, not tabs";
        } else if (noticedLate) {
            cause = e.getProblem() + " " + context;
        } else {
            cause = e.getProblem() + "; check the indentation and colons of this line and the one before";
        }
        return refuse(text, line, "broken YAML: " + Entry.printable(cause));
    }

    private static ConfigException refuse(ConfigText text, int line, String cause) {
        Matcher key = KEY.matcher(text.line(line));
        return new ConfigException(text.at(line), key.lookingAt() ? key.group(1) : "line", cause);
    }
}
