package io.lnet.selftest.lst;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.selftest.SelftestPlan;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a console's TEST asks for.
 *
 * @param servers how many a client is to call; 0 if this node is the server
 * @param bulk what a client is to move; null for a ping and for a server
 */
record TestOrder(
        SessionId session,
        long batch,
        int servers,
        int concurrency,
        long rpcsPerUnit,
        boolean stopOnError,
        @Nullable Bulk bulk) {
    /** As many as fit into one page. A kernel console pads a longer list, and then cuts its end off. */
    private static final int MAX_SERVERS = Wire.PAGE_BYTES / Wire.Test.SERVER_BYTES;

    /** Gives null if the request is invalid. */
    static @Nullable TestOrder of(Frame test) {
        SessionId session = test.getSession(Wire.Test.SESSION);
        Service service = Service.of(test.getInt(Wire.Test.SERVICE));
        int loop = test.getInt(Wire.Test.LOOP);
        int concurrency = test.getInt(Wire.Test.CONCURRENCY);
        if (session.isNone()
                || service == null
                || !service.isTest()
                || loop == 0
                || concurrency < 1
                || concurrency > SelftestPlan.MAX_CONCURRENCY) {
            return null;
        }
        boolean isClient = test.getFlag(Wire.Test.IS_CLIENT);
        int servers = isClient ? test.getInt(Wire.Test.SERVERS) : 0;
        boolean movesBulk = isClient && service == Service.BRW;
        Bulk bulk = movesBulk ? Bulk.ofTest(test) : null;
        if ((isClient && (servers < 1 || servers > MAX_SERVERS)) || (movesBulk && bulk == null)) {
            return null;
        }
        return new TestOrder(
                session,
                test.getLong(Wire.Test.BATCH),
                servers,
                concurrency,
                loop == Wire.Test.FOREVER ? Long.MAX_VALUE : Integer.toUnsignedLong(loop),
                test.getFlag(Wire.Test.STOP_ON_ERROR),
                bulk);
    }

    int units() {
        return servers * concurrency;
    }

    int listBytes() {
        return servers * Wire.Test.SERVER_BYTES;
    }

    /** The console's list of servers, or null if one of them is not a Lustre node. */
    @Nullable
    List<Nid> readList(Buffer list, ByteOrder order) {
        ByteBuffer entries =
                ByteBuffer.wrap(list.memory().toArray(ValueLayout.JAVA_BYTE)).order(order);
        List<Nid> nids = new ArrayList<>();
        for (int i = 0; i < servers; i++) {
            Nid nid = new Nid(entries.getLong());
            if (entries.getInt() != Header.LUSTRE_PID || nid.equals(Nid.ANY)) {
                return null;
            }
            nids.add(nid);
        }
        return nids;
    }
}
