package io.lnet.lnetctl.yaml;

import java.util.List;

/** Writes a block as one line of JSON, in printable ASCII. */
public final class Json {
    private Json() {}

    public static String write(Block document) {
        StringBuilder out = new StringBuilder();
        write(document, out);
        return out.append('\n').toString();
    }

    static String quoted(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~') {
                quoted.append("\\u%04x".formatted((int) c));
            } else {
                quoted.append(c == '"' || c == '\\' ? "\\" : "").append(c);
            }
        }
        return quoted.append('"').toString();
    }

    private static void write(Block block, StringBuilder out) {
        String separator = "";
        out.append('{');
        for (Block.Field field : block.fields()) {
            out.append(separator).append(field.key().json()).append(": ");
            separator = ", ";
            switch (field.value()) {
                case Block.Scalar scalar -> out.append(scalar.json());
                case Block.Nested(Block nested) -> write(nested, out);
                case Block.Items(List<Block> items) -> {
                    for (int i = 0; i < items.size(); i++) {
                        write(items.get(i), out.append(i == 0 ? "[" : ", "));
                    }
                    out.append(']');
                }
            }
        }
        out.append('}');
    }
}
