package io.lnet.lnetctl.yaml;

/** The three ways in which Lustre 2.17 indents. Scripts depend on the columns, and no YAML library yields all three. */
public enum Layout {
    /** Nets, peers, routes and errors. */
    WIDE(6, "-     "),

    /** Routing, global settings and statistics. */
    CLASSIC(4, "    - "),

    /** Pings. */
    COMPACT(2, "- ");

    private final String step;
    private final String bullet;

    Layout(int step, String bullet) {
        this.step = " ".repeat(step);
        this.bullet = bullet;
    }

    public String write(Block document) {
        StringBuilder out = new StringBuilder();
        write(document, "", "", out);
        return out.toString();
    }

    private void write(Block block, String firstIndent, String indent, StringBuilder out) {
        String lead = firstIndent;
        for (Block.Field field : block.fields()) {
            out.append(lead).append(field.key().written()).append(':');
            lead = indent;
            switch (field.value()) {
                case Block.Scalar(String written, String _) ->
                    out.append(written.isEmpty() ? "" : " ").append(written).append('\n');
                case Block.Nested(Block nested) -> write(nested, indent + step, indent + step, out.append('\n'));
                case Block.Items items -> {
                    out.append('\n');
                    for (Block item : items.blocks()) {
                        write(item, indent + bullet, indent + " ".repeat(bullet.length()), out);
                    }
                }
            }
        }
    }
}
