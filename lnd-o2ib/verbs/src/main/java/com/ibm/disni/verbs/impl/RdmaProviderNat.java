package com.ibm.disni.verbs.impl;

import com.ibm.disni.verbs.RdmaCm;
import com.ibm.disni.verbs.RdmaProvider;
import com.ibm.disni.verbs.RdmaVerbs;

/** DiSNI's one static provider. It has no state, and passes each call to the provider that made the handle. */
public final class RdmaProviderNat extends RdmaProvider {
    private static final RdmaCm CM = new DispatchingCm();
    private static final RdmaVerbs VERBS = new DispatchingVerbs();

    @Override
    public RdmaCm openCm() {
        return CM;
    }

    @Override
    public RdmaVerbs openVerbs() {
        return VERBS;
    }

    /** The version of the native library that DiSNI's own provider would report; there is none. */
    @Override
    public int getVersion() {
        return 0;
    }
}
