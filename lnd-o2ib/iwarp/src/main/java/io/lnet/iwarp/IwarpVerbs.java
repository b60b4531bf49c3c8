package io.lnet.iwarp;

import com.ibm.disni.verbs.IbvCQ;
import com.ibm.disni.verbs.IbvContext;
import com.ibm.disni.verbs.IbvPd;
import io.lnet.verbs.ProviderVerbs;
import java.io.IOException;

final class IwarpVerbs extends ProviderVerbs {
    /** A domain has nothing to protect here: a key is valid only on its own queue pair. */
    @Override
    public IbvPd allocPd(IbvContext context) throws IOException {
        return new IbvPd(context);
    }

    @Override
    public int deallocPd(IbvPd pd) {
        pd.close();
        return 0;
    }

    @Override
    public int destroyCQ(IbvCQ cq) throws IOException {
        ((IwarpCompletionQueue) cq).destroy();
        return 0;
    }
}
