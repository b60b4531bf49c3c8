package com.ibm.disni.verbs.impl;

import com.ibm.disni.verbs.IbvCQ;
import com.ibm.disni.verbs.IbvContext;
import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.RdmaVerbs;
import io.lnet.verbs.Device;
import io.lnet.verbs.ProviderVerbs;
import java.io.IOException;

final class DispatchingVerbs extends ProviderVerbs {
    @Override
    public IbvPd allocPd(IbvContext context) throws IOException {
        return of(context).allocPd(context);
    }

    @Override
    public int deallocPd(IbvPd pd) throws IOException {
        return of(pd.getContext()).deallocPd(pd);
    }

    @Override
    public int destroyCQ(IbvCQ cq) throws IOException {
        return of(cq.getContext()).destroyCQ(cq);
    }

    private static RdmaVerbs of(IbvContext context) {
        return ((Device) context).verbs();
    }
}
