/** Starts the router from its files, and tells systemd how that went. */
@NullMarked
package io.lnet.config.startup;

import org.jspecify.annotations.NullMarked;
