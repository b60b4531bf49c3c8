package io.lnet.rdmacore;

import io.lnet.guest.Shell;
import io.lnet.guest.SoftRoce;
import io.lnet.testkit.verbs.VerbsContract;
import io.lnet.testkit.verbs.VerbsRig;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** The contract, with nothing left behind in the process or the kernel. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SoftRoceContract extends VerbsContract {
    private final boolean windows;
    private VerbsRig keeper;
    private String resources;
    private List<String> descriptors;

    SoftRoceContract(boolean windows) {
        this.windows = windows;
    }

    @BeforeAll
    final void holdTheDevice() throws Exception {
        SoftRoce.setUp();
        Rigs.awaitRelease();
        resources = SoftRoce.kernelResources();
        keeper = windows ? Rigs.openWithWindows() : Rigs.open(false);
        descriptors = SoftRoce.descriptors();
    }

    @AfterAll
    final void theKernelHoldsNothingMore() throws Exception {
        keeper.close();
        Shell.await("the kernel's resources to be " + resources, SoftRoce::kernelResources, resources::equals);
    }

    @Override
    protected final VerbsRig newRig() {
        return Rigs.open(windows);
    }

    @Override
    protected final void afterRigClosed() throws Exception {
        Shell.await(
                "the descriptors to be " + descriptors, SoftRoce::descriptors, now -> now.size() <= descriptors.size());
    }
}
