/** Lustre's o2iblnd protocol over a verbs provider. */
@NullMarked
package io.lnet.lnd.o2ib;

import org.jspecify.annotations.NullMarked;
