/** The node's own PUTs and GETs. */
@NullMarked
package io.lnet.router.local;

import org.jspecify.annotations.NullMarked;
