/** Verbs over TCP: MPA (RFC 5044 and 6581), DDP (RFC 5041) and RDMAP (RFC 5040), on the platform's sockets. */
@NullMarked
package io.lnet.iwarp;

import org.jspecify.annotations.NullMarked;
