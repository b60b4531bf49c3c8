/** The router as a component. */
@NullMarked
package io.lnet.router.osgi;

import org.jspecify.annotations.NullMarked;
