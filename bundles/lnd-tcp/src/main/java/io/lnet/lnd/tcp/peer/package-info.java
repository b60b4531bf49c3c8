/** A lane's neighbours: which connection takes a message, and the deadlines of each. */
@NullMarked
package io.lnet.lnd.tcp.peer;

import org.jspecify.annotations.NullMarked;
