package io.lnet.api.lnd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class HandoverFormatTest {
    private static final HandoverFormat FIRST = new HandoverFormat(1, 1);
    private static final HandoverFormat WITH_A_NEW_FIELD = new HandoverFormat(2, 1);

    private static class Old implements HandedOver {
        int credits;
        long deadlineNs;
        Thread.State state = Thread.State.NEW;
        int[] lengths = {};

        @Override
        public void declare(HandoverFields fields) {
            credits = fields.value("credits", credits);
            deadlineNs = fields.pausedTime("deadlineNs", deadlineNs);
            state = fields.value("state", state);
            lengths = fields.value("lengths", int[].class, lengths);
        }
    }

    private static final class New extends Old {
        int window = 7;

        @Override
        public void declare(HandoverFields fields) {
            super.declare(fields);
            window = fields.since(2).value("window", window);
        }
    }

    @Test
    void aSuccessorGetsCopiesOfTheFieldsAndTheGapDoesNotCountAgainstADeadline() {
        Old before = new Old();
        before.credits = -3;
        before.deadlineNs = 150;
        before.state = Thread.State.BLOCKED;
        before.lengths = new int[] {-1, 4096};
        Handover saved = FIRST.write(100, before);
        before.lengths[0] = 0;

        Old after = new Old();
        after.declare(FIRST.read(1000, saved));

        assertThat(List.of(after.credits, after.deadlineNs, after.state))
                .containsExactly(-3, 1050L, Thread.State.BLOCKED);
        assertThat(after.lengths).containsExactly(-1, 4096);
    }

    @Test
    void aNewFieldKeepsItsDefaultAfterAnUpgradeAndItsValueFromThenOn() {
        New upgraded = new New();
        upgraded.declare(WITH_A_NEW_FIELD.read(0, FIRST.write(0, new Old())));
        assertThat(upgraded.window).isEqualTo(7);

        upgraded.window = 9;
        New next = new New();
        next.declare(WITH_A_NEW_FIELD.read(0, WITH_A_NEW_FIELD.write(0, upgraded)));
        assertThat(next.window).isEqualTo(9);
    }

    @Test
    void aRollbackReadsPastNewFieldsButRefusesAFormatThatChangedTheOldOnes() {
        New running = new New();
        running.credits = 5;
        Old rolledBack = new Old();
        rolledBack.declare(FIRST.read(0, WITH_A_NEW_FIELD.write(0, running)));
        assertThat(rolledBack.credits).isEqualTo(5);

        assertThatThrownBy(() -> FIRST.read(0, new HandoverFormat(2, 2).write(0, running)))
                .isInstanceOf(HandoverException.class)
                .hasMessageContaining("format 2, and this LND reads only up to 1");
    }

    @Test
    void aFieldThatItsVersionMustHaveIsMissedByName() {
        assertThatThrownBy(() -> new New().declare(WITH_A_NEW_FIELD.read(0, WITH_A_NEW_FIELD.write(0, new Old()))))
                .isInstanceOf(HandoverException.class)
                .hasMessageContaining("'window'");
    }

    @Test
    void aFieldCannotBeNewerThanItsFormatOrHoldAnLndsObject() {
        assertThatThrownBy(() -> FIRST.write(0, new New())).hasMessageContaining("only reached version 1");
        assertThatThrownBy(() -> FIRST.write(0, fields -> fields.value("own", Old.class, new Old())))
                .hasMessageContaining("cannot be handed over");
    }
}
