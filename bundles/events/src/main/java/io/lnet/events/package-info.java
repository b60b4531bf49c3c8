/** Keeps a history of events and changes. */
@NullMarked
package io.lnet.events;

import org.jspecify.annotations.NullMarked;
