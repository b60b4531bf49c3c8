/** Takes the place of DiSNI's JNI provider, which DiSNI loads by this name. */
@NullMarked
package com.ibm.disni.verbs.impl;

import org.jspecify.annotations.NullMarked;
