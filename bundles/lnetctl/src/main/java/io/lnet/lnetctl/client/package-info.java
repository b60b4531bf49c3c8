/** The lnetctl process. It uses only the JDK, and no lambdas, which would slow its start. */
@NullMarked
package io.lnet.lnetctl.client;

import org.jspecify.annotations.NullMarked;
