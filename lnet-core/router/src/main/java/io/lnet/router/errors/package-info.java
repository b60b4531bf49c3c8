/** What the router does about bugs, its own and its LNDs'. */
@NullMarked
package io.lnet.router.errors;

import org.jspecify.annotations.NullMarked;
