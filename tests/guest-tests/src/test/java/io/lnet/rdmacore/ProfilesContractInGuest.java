package io.lnet.rdmacore;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.guest.Shell;
import io.lnet.testkit.verbs.VerbsContract;
import io.lnet.testkit.verbs.VerbsRig;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The contract beneath each vendor's stand-in. */
@ParameterizedClass
@EnumSource(Profile.class)
public class ProfilesContractInGuest extends VerbsContract {
    private static StandIn standIn;
    private static RdmaCoreProvider provider;
    private static VerbsRig keeper;

    @Parameter
    Profile profile;

    @BeforeParameterizedClassInvocation
    static void holdTheDevice(Profile profile) throws Exception {
        Rigs.awaitRelease();
        standIn = new StandIn(profile);
        provider = standIn.newProvider();
        keeper = Rigs.open(provider);
        if (profile.windows == Profile.Windows.WORKING) {
            assertThat(Rigs.verdictOf(keeper)).isEqualTo(WindowProbe.Verdict.WORKING);
        }
    }

    @AfterParameterizedClassInvocation
    static void nothingStaysPinned() throws Exception {
        keeper.close();
        Rigs.awaitRelease();
        Shell.await("no memory to be pinned", standIn::pinnedBytes, bytes -> bytes == 0);
    }

    @Override
    protected VerbsRig newRig() {
        return Rigs.open(provider);
    }

    @Override
    protected void afterRigClosed() {
        assertThat(standIn.violations).isEmpty();
        assertThat(keeper.device().usesMemoryWindows()).isEqualTo(profile.windows == Profile.Windows.WORKING);
    }
}
