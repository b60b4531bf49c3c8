package io.lnet.lnetctl.command;

import java.util.List;

/** A command with subcommands that are classes, beside any that are its methods. */
interface Group {
    List<Object> members();
}
