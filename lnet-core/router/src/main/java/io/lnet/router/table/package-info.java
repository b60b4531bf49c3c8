/** What a node knows of its NIs, peers and routes. */
@NullMarked
package io.lnet.router.table;

import org.jspecify.annotations.NullMarked;
