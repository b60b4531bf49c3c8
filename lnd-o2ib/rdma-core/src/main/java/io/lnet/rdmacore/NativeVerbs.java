package io.lnet.rdmacore;

import com.ibm.disni.verbs.IbvCQ;
import com.ibm.disni.verbs.IbvContext;
import com.ibm.disni.verbs.IbvPd;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.verbs.ProviderVerbs;
import java.io.IOException;

/** DiSNI's verbs calls. An {@link IbvPd} only stands for the device's {@link Domain}, which lives as long as the device. */
final class NativeVerbs extends ProviderVerbs {
    @Override
    public IbvPd allocPd(IbvContext context) throws IOException {
        if (!context.isOpen()) {
            throw new ErrnoException("use a closed device", Errno.ENODEV);
        }
        return new IbvPd(context);
    }

    @Override
    public int deallocPd(IbvPd pd) {
        pd.close();
        return 0;
    }

    @Override
    public int destroyCQ(IbvCQ cq) {
        ((NativeCompletionQueue) cq).destroy();
        return 0;
    }
}
