/** Running selection policies safely. */
@NullMarked
package io.lnet.router.policy;

import org.jspecify.annotations.NullMarked;
