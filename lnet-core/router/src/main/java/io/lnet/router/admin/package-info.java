/** Status for tools. */
@NullMarked
package io.lnet.router.admin;

import org.jspecify.annotations.NullMarked;
