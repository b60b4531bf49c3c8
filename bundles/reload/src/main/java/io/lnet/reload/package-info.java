/** Replaces LND bundles under a running router. Start at {@link io.lnet.reload.Reloader}. */
@NullMarked
package io.lnet.reload;

import org.jspecify.annotations.NullMarked;
