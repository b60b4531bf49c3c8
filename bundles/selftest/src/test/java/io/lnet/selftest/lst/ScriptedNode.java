package io.lnet.selftest.lst;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.message.Header;
import io.lnet.internal.endpoint.Buffer;
import io.lnet.internal.endpoint.Endpoint;
import io.lnet.internal.endpoint.PortalHandler;
import io.lnet.internal.endpoint.Target;
import io.lnet.testkit.sim.SimulatedNetwork;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The other end of the wire. It spells out every offset and number, so that it shares no mistake with the product. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here is a whole array.
final class ScriptedNode {
    static final int MAGIC = 0xEEB0F00D;
    static final long PATTERN = 0xEEB0EEB1EEB2EEB3L;
    static final int READ = 1;
    static final int WRITE = 2;
    static final int NONE = 1;
    static final int SIMPLE = 2;
    static final int FULL = 3;
    static final int BRW = 11;
    static final int PING = 12;

    private static final Map<Integer, Integer> TYPES = Map.of(0, 10, 1, 0, 2, 2, 3, 4, 4, 8, 5, 6, BRW, 12, PING, 14);

    ByteOrder order = ByteOrder.LITTLE_ENDIAN;
    int features = 1;
    long stamp = 77;
    Nid callee = LstFixture.NODE;

    /** What came to portal 52, by id, and from whom. */
    final Map<Long, ByteBuffer> arrived = new HashMap<>();

    final Set<Nid> answeredBy = new HashSet<>();
    final List<ByteBuffer> requests = new ArrayList<>();

    /** Whether, and how, it answers test requests. */
    boolean silent;

    Consumer<ByteBuffer> spoilBulk = bulk -> {};
    Consumer<ByteBuffer> spoilReply = reply -> {};

    private final SimulatedNetwork network;
    private final Endpoint endpoint;
    private final Map<Long, Buffer> exposed = new HashMap<>();
    private long lastId = 1L << 40;

    ScriptedNode(SimulatedNetwork network, Endpoint endpoint) {
        this.network = network;
        this.endpoint = endpoint;
        endpoint.serve(52, new PortalHandler() {
            @Override
            public Buffer match(Header header) {
                return exposed.remove(header.matchBits());
            }

            @Override
            public void completed(Header header, Buffer buffer, int errno, int length) {
                answeredBy.add(header.source().toNid());
                arrived.put(header.matchBits(), bytesOf(buffer, length));
            }
        });
        endpoint.serve(50, new PortalHandler() {
            @Override
            public Buffer match(Header header) {
                return bufferOf(new byte[160]);
            }

            @Override
            public void completed(Header header, Buffer buffer, int errno, int length) {
                requests.add(bytesOf(buffer, length));
                if (!silent) {
                    answer(header.source().toNid(), requests.getLast());
                }
            }
        });
    }

    ByteBuffer frame(int type) {
        return ByteBuffer.allocate(160)
                .order(order)
                .putInt(0, MAGIC)
                .putInt(4, 1)
                .putInt(8, type)
                .putInt(20, features);
    }

    ByteBuffer request(int service) {
        return frame(TYPES.get(service));
    }

    ByteBuffer inSession(int service) {
        int at = service == 4 ? 40 : 32;
        return request(service).putLong(at, LstFixture.CONSOLE.value()).putLong(at + 8, stamp);
    }

    ByteBuffer pattern(int length) {
        ByteBuffer bulk = ByteBuffer.allocate(length).order(order);
        while (bulk.remaining() >= 8) {
            bulk.putLong(PATTERN);
        }
        return bulk;
    }

    long expose(byte[] bytes) {
        lastId++;
        exposed.put(lastId, bufferOf(bytes));
        return lastId;
    }

    void put(Nid to, int portal, long matchBits, byte[] bytes) {
        endpoint.put(new Target(to, portal, matchBits, 0), 0, bufferOf(bytes), false, (errno, length) -> {});
    }

    /** Gives the id under which the reply will arrive. */
    long send(int service, ByteBuffer request) {
        long id = expose(new byte[160]);
        put(callee, service < BRW ? 51 : 50, service, request.putLong(24, id).array());
        return id;
    }

    /** Gives null if no reply comes. */
    ByteBuffer call(int service, ByteBuffer request) {
        long id = send(service, request);
        long limitNs = network.nowNs() + 2_000_000_000L;
        while (!arrived.containsKey(id) && network.nowNs() < limitNs) {
            network.advance(Duration.ofMillis(10));
        }
        ByteBuffer reply = arrived.get(id);
        if (reply != null) {
            assertThat(reply.capacity()).isEqualTo(160);
            assertThat(List.of(reply.getInt(0), reply.getInt(4), reply.getInt(8)))
                    .containsExactly(MAGIC, 1, TYPES.get(service) + 1);
        }
        return reply;
    }

    int status(int service, ByteBuffer request) {
        return call(service, request).getInt(24);
    }

    ByteBuffer makeSession(String name, boolean force) {
        return call(1, inSession(1).putInt(48, force ? 1 : 0).put(52, name.getBytes(StandardCharsets.ISO_8859_1)));
    }

    ByteBuffer debug() {
        return call(0, inSession(0));
    }

    ByteBuffer stat() {
        return call(5, inSession(5));
    }

    /** A client's test in batch 9. */
    ByteBuffer test(int service, int loop, int concurrency, Nid... servers) {
        ByteBuffer list = ByteBuffer.allocate(12 * servers.length).order(order);
        Stream.of(servers).forEach(nid -> list.putLong(nid.value()).putInt(12_345));
        return inSession(4)
                .putLong(32, expose(list.array()))
                .putLong(56, 9)
                .putInt(64, service)
                .putInt(68, loop)
                .putInt(72, concurrency)
                .put(76, (byte) 1)
                .putInt(78, servers.length);
    }

    ByteBuffer brwTest(int direction, int check, int length, int loop, int concurrency) {
        return test(BRW, loop, concurrency, LstFixture.SERVER)
                .putShort(82, (short) direction)
                .putShort(84, (short) check)
                .putInt(86, length);
    }

    ByteBuffer batch(int operation, int testIndex, int force) {
        return call(
                3,
                inSession(3)
                        .putLong(48, 9)
                        .putInt(56, operation)
                        .putInt(60, testIndex)
                        .putInt(64, force));
    }

    ByteBuffer brw(int direction, int check, int length, long bulkId) {
        return request(BRW)
                .putLong(32, bulkId)
                .putInt(40, direction)
                .putInt(44, length)
                .putInt(48, check);
    }

    ByteBuffer ping(int sequence) {
        return request(PING).putInt(32, 0xBABEFACE).putInt(36, sequence);
    }

    static String nameIn(ByteBuffer reply, int at) {
        return new String(reply.array(), at, 32, StandardCharsets.ISO_8859_1).replaceAll("\0.*", "");
    }

    /** A read's reply overtakes its bulk, as it may on two rails. */
    private void answer(Nid client, ByteBuffer request) {
        ByteBuffer reply = frame(request.getInt(8) + 1);
        if (request.getInt(8) == 14) {
            reply.putInt(28, request.getInt(32)).putInt(32, request.getInt(36));
        }
        spoilReply.accept(reply);
        if (request.getInt(8) == 12 && request.getInt(40) == WRITE) {
            Buffer sink = bufferOf(new byte[request.getInt(44)]);
            endpoint.get(new Target(client, 52, request.getLong(32), 0), sink, (errno, length) -> {
                arrived.put(request.getLong(32), bytesOf(sink, length));
                put(client, 52, request.getLong(24), reply.array());
            });
            return;
        }
        put(client, 52, request.getLong(24), reply.array());
        if (request.getInt(8) == 12) {
            ByteBuffer bulk = pattern(request.getInt(44));
            spoilBulk.accept(bulk);
            put(client, 52, request.getLong(32), bulk.array());
        }
    }

    private Buffer bufferOf(byte[] bytes) {
        Buffer buffer = new Buffer(endpoint.memory().allocate(Math.max(1, bytes.length)), 0, bytes.length);
        buffer.memory().copyFrom(MemorySegment.ofArray(bytes));
        return buffer;
    }

    private static ByteBuffer bytesOf(Buffer buffer, int length) {
        return ByteBuffer.wrap(buffer.memory().asSlice(0, length).toArray(ValueLayout.JAVA_BYTE))
                .order(ByteOrder.LITTLE_ENDIAN);
    }
}
