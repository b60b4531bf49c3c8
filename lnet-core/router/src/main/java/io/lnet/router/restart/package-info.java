/** What a router keeps across a restart. */
@NullMarked
package io.lnet.router.restart;

import org.jspecify.annotations.NullMarked;
