/** lnetctl's commands, independent of the socket or shell that they arrive by. */
@NullMarked
package io.lnet.lnetctl.command;

import org.jspecify.annotations.NullMarked;
