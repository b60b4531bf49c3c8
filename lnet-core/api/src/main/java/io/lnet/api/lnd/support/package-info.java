/** What most LNDs need. None of it is part of the contract with the router. */
@Export
@Version("1.0.0")
@NullMarked
package io.lnet.api.lnd.support;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
