package io.lnet.selftest.lst;

import io.lnet.api.message.Header;
import io.lnet.internal.selftest.BulkCheck;
import io.lnet.internal.selftest.SelftestPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The data of one BRW.
 *
 * @param read whether it moves from the server to the client
 */
record Bulk(boolean read, int length, BulkCheck check) {
    private static final int READ = 1;
    private static final int WRITE = 2;

    /** In the order of their numbers, from 1. */
    private static final List<BulkCheck> CHECKS = List.of(BulkCheck.NONE, BulkCheck.SIMPLE, BulkCheck.FULL);

    /** What a BRW asks for, or null if that is invalid. */
    static @Nullable Bulk ofRequest(Frame request) {
        int length = request.getInt(Wire.Brw.LENGTH);
        return request.features() != Wire.BULK_LEN && length % Wire.PAGE_BYTES != 0
                ? null
                : of(request.getInt(Wire.Brw.DIRECTION), length, request.getInt(Wire.Brw.CHECK));
    }

    /** What a TEST tells a client to move, or null if that is invalid or would bring a kernel server down. */
    static @Nullable Bulk ofTest(Frame test) {
        long length = test.getInt(Wire.Test.LENGTH);
        if (test.features() != Wire.BULK_LEN) {
            return of(
                    test.getInt(Wire.Test.DIRECTION), length * Wire.PAGE_BYTES, test.getInt(Wire.Test.CHECK_OF_PAGES));
        }
        return length % SelftestPlan.SIZE_STEP != 0 || test.getInt(Wire.Test.OFFSET) % SelftestPlan.SIZE_STEP != 0
                ? null
                : of(test.getShort(Wire.Test.DIRECTION), length, test.getShort(Wire.Test.CHECK));
    }

    private static @Nullable Bulk of(int direction, long length, int check) {
        boolean valid = (direction == READ || direction == WRITE)
                && length > 0
                && length <= Header.MTU
                && check >= 1
                && check <= CHECKS.size();
        return valid ? new Bulk(direction == READ, (int) length, CHECKS.get(check - 1)) : null;
    }

    Frame intoRequest(Frame request) {
        return request.putInt(Wire.Brw.DIRECTION, read ? READ : WRITE)
                .putInt(Wire.Brw.LENGTH, length)
                .putInt(Wire.Brw.CHECK, CHECKS.indexOf(check) + 1);
    }

    void intoTest(Frame test) {
        test.putShort(Wire.Test.DIRECTION, read ? READ : WRITE)
                .putShort(Wire.Test.CHECK, CHECKS.indexOf(check) + 1)
                .putInt(Wire.Test.LENGTH, length);
    }
}
