/** What files say in any dialect, and how that becomes one configuration. */
@NullMarked
package io.lnet.config.model;

import org.jspecify.annotations.NullMarked;
