package io.lnet.traffic;

import io.lnet.api.Nid;
import io.lnet.api.io.EventLoop;
import io.lnet.api.message.Header;
import io.lnet.internal.observe.ForwardedMessage;
import io.lnet.internal.observe.Grouping;
import io.lnet.internal.observe.LoopObserver;
import io.lnet.internal.observe.RpcHead;
import io.lnet.internal.observe.TrafficReport;
import java.util.concurrent.CompletableFuture;

/** Books the messages of one loop. */
final class LoopAccounts implements LoopObserver {
    private static final long MIXER = 0xC2B2AE3D27D4EB4FL;

    private final EventLoop loop;
    private final OpenRpcs open;
    private final HeaviestAccounts peers = new HeaviestAccounts();
    private final HeaviestAccounts flows = new HeaviestAccounts();
    private final HeaviestAccounts jobs = new HeaviestAccounts();
    private final HeaviestAccounts users = new HeaviestAccounts();
    private final HeaviestAccounts operations = new HeaviestAccounts();
    private final RpcHead head = new RpcHead();
    private final OpenRpcs.Request answered = new OpenRpcs.Request();
    private long unknownMessages;

    LoopAccounts(EventLoop loop, OpenRpcs open) {
        this.loop = loop;
        this.open = open;
    }

    @Override
    public void forwarded(ForwardedMessage message) {
        Header header = message.header();
        long routerNs = loop.nowNs() - message.arrivedNs();
        int bytes = header.payloadLength();
        peer(message.sender()).add(bytes, 0, routerNs);
        peer(message.nextHop()).add(0, bytes, routerNs);
        flow(header).add(bytes, 0, routerNs);
        if (!RpcHead.isExpectedIn(header)) {
            return;
        }
        if (!head.read(message.memory(), message.offset(), message.readableBytes())) {
            unknownMessages++;
        } else if (head.isRequest()) {
            job(head.job).add(head.writeBytes(), head.readBytes(), routerNs);
            users.of(head.user()).add(head.writeBytes(), head.readBytes(), routerNs);
            operations.of(head.opcode()).add(head.writeBytes(), head.readBytes(), routerNs);
            open.sent(header, head, loop.nowNs());
        } else if (!isEarlyReply(header) && open.take(header, answered)) {
            long serverNs = Math.max(0, message.arrivedNs() - answered.sentNs);
            peer(message.sender()).addReply(serverNs);
            job(answered.job).addReply(serverNs);
            users.of(answered.user).addReply(serverNs);
            operations.of(answered.opcode).addReply(serverNs);
        }
    }

    /** Early replies go to the start of the client's buffer, and the real one behind them. */
    private boolean isEarlyReply(Header header) {
        return header.offset() == 0 && head.isBare();
    }

    private Account peer(Nid nid) {
        Account account = peers.of(nid.digest());
        if (account.isNew()) {
            account.nid.set(nid);
        }
        return account;
    }

    private Account flow(Header header) {
        Account account =
                flows.of(mix(header.source().digest()) + header.destination().digest());
        if (account.isNew()) {
            account.nid.set(header.source());
            account.otherNid.set(header.destination());
        }
        return account;
    }

    private Account job(long[] id) {
        long key = 0;
        for (long word : id) {
            key = mix(key + word);
        }
        Account account = jobs.of(key);
        if (account.isNew()) {
            System.arraycopy(id, 0, account.job, 0, id.length);
        }
        return account;
    }

    private static long mix(long value) {
        long product = value * MIXER;
        return (product ^ (product >>> Integer.SIZE)) * MIXER;
    }

    /** Any thread may call. */
    CompletableFuture<TrafficReport> report(Grouping by) {
        HeaviestAccounts accounts = switch (by) {
            case PEER -> peers;
            case FLOW -> flows;
            case JOB -> jobs;
            case USER -> users;
            case OP -> operations;
        };
        return CompletableFuture.supplyAsync(() -> accounts.report(by, unknownMessages), loop);
    }
}
