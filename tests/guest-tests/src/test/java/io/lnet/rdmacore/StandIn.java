package io.lnet.rdmacore;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.lnet.api.Errno;
import io.lnet.verbs.CmEvent;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiPredicate;

/**
 * Stands between the provider and the RDMA libraries, and makes Soft-RoCE as strict and as slow as one vendor's adapter. It
 * notes what the provider should not have done. Both ends of a connection must use it.
 */
final class StandIn implements Library.Linkage {
    /** All that a loop which moves messages may call. None of it reaches the firmware, or waits. */
    private static final Set<String> NEVER_BLOCKING = Set.of(
            "ibv_post_send",
            "ibv_post_recv",
            "ibv_poll_cq",
            "ibv_req_notify_cq",
            "ibv_get_cq_event",
            "ibv_ack_cq_events",
            "ibv_create_comp_channel",
            "rdma_create_id",
            "rdma_set_option",
            "rdma_bind_addr",
            "rdma_listen",
            "rdma_resolve_addr");

    /** The control loop also opens devices and listeners, and watches them. */
    private static final Set<String> FOR_THE_CONTROL_LOOP = Set.of(
            "rdma_create_event_channel",
            "rdma_destroy_event_channel",
            "rdma_destroy_id",
            "ibv_query_device",
            "ibv_query_port",
            "ibv_alloc_pd",
            "ibv_get_async_event",
            "ibv_ack_async_event");

    private static final FunctionDescriptor SIGNATURE =
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    private static final MethodHandle WITH_ERRNO =
            Linker.nativeLinker().downcallHandle(SIGNATURE, Linker.Option.captureCallState("errno"));
    private static final MemorySegment ERRNO_LOCATION =
            Linker.nativeLinker().defaultLookup().findOrThrow("__errno_location");

    final List<String> violations = new CopyOnWriteArrayList<>();
    final AtomicInteger keysDying = new AtomicInteger();

    /** Says whether to fail a registration of that many bytes, for a key or for a slab. */
    volatile BiPredicate<Long, Boolean> failsRegistration = (bytes, isKey) -> false;

    volatile int mostReceives = Integer.MAX_VALUE;
    volatile int gracePeriodMs;

    /** While these are incomplete, no key dies and no route is found. The route's value is its error number, or 0. */
    volatile CompletableFuture<Void> keysMayDie = CompletableFuture.allOf();

    volatile CompletableFuture<Integer> route = CompletableFuture.completedFuture(0);

    private final Profile profile;
    private final StandInKeys keys;
    private final Object firmware = new Object();
    private final Map<Long, Long> pinnedByHandle = new ConcurrentHashMap<>();
    private final Map<String, MemorySegment> stubs = new ConcurrentHashMap<>();
    private volatile long pinnedByLastConnection = Long.MAX_VALUE / 2;

    private record Result(long value, int errno) {}

    StandIn(Profile profile) {
        this.profile = profile;
        gracePeriodMs = profile.gracePeriodMs;
        keys = new StandInKeys(profile, violations);
    }

    RdmaCoreProvider newProvider() {
        return new RdmaCoreProvider(
                RdmaCoreProvider.VERBS_LIBRARY, RdmaCoreProvider.CM_LIBRARY, WindowUse.IF_PROBED, this);
    }

    /** Of registrations, queue pairs and completion queues. */
    long pinnedBytes() {
        return pinnedByHandle.values().stream().mapToLong(Long::longValue).sum();
    }

    int registrations() {
        return keys.registrations();
    }

    int queuePairs() {
        return keys.queuePairs();
    }

    /** The queues and completions of the last queue pair that had room for 18 receives, as one at depth 8 has. */
    long pinnedByLastConnection() {
        return pinnedByLastConnection;
    }

    @Override
    public MemorySegment link(String name, MemorySegment function) {
        return stubs.computeIfAbsent(name, first -> {
            try {
                MethodHandle call = MethodHandles.lookup()
                        .findVirtual(Intercepted.class, "call", SIGNATURE.toMethodType())
                        .bindTo(new Intercepted(name, function));
                return Linker.nativeLinker().upcallStub(call, SIGNATURE, Arena.global());
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(name, e);
            }
        });
    }

    /** One function. */
    final class Intercepted {
        private final String name;
        private final MemorySegment function;

        Intercepted(String name, MemorySegment function) {
            this.name = name;
            this.function = function;
        }

        /** An exception would end the JVM. */
        long call(long a, long b, long c, long d, long e) {
            try {
                checkThread();
                if (name.equals("ibv_poll_cq") || name.startsWith("ibv_post_")) {
                    return onDataPath(a, b, c);
                }
                Result result = emulate(new long[] {a, b, c, d, e});
                Native.setIntAt(Native.call(ERRNO_LOCATION, 0), result.errno());
                return result.value();
            } catch (Throwable bug) {
                violations.add(name + " threw " + bug);
                return 0;
            }
        }

        private void checkThread() {
            String thread = Thread.currentThread().getName();
            boolean isControl = thread.endsWith("-control");
            if (!NEVER_BLOCKING.contains(name)
                    && (isControl ? !FOR_THE_CONTROL_LOOP.contains(name) : thread.contains("-loop-"))) {
                violations.add(thread + " called " + name + ", which can block");
            }
        }

        private long onDataPath(long handle, long b, long c) {
            int errno = name.equals("ibv_post_send") ? keys.posting(handle, b) : 0;
            int result = errno != 0 ? errno : (int) Native.call(function, handle, b, c);
            for (long i = 0; name.equals("ibv_poll_cq") && i < result; i++) {
                keys.polled(c + i * Abi.WC_BYTES);
            }
            return result;
        }

        private Result emulate(long[] arguments) throws Throwable {
            return switch (name) {
                case "ibv_query_device" -> queryDevice(arguments);
                case "ibv_reg_mr_iova2" -> register(arguments);
                case "ibv_dereg_mr" -> deregister(arguments);
                case "ibv_alloc_mw" -> makeWindow(arguments);
                case "ibv_dealloc_mw" -> {
                    keys.releasing(arguments[0]);
                    yield real(arguments);
                }
                case "ibv_create_cq" -> pinning(real(arguments), profile.completionQueueBytes((int) arguments[1]));
                case "ibv_destroy_cq" -> {
                    pinnedByHandle.remove(arguments[0]);
                    yield real(arguments);
                }
                case "rdma_create_qp" -> createQueuePair(arguments);
                case "rdma_destroy_qp" -> {
                    keys.destroying(Native.pointerAt(arguments[0] + Abi.ID_QP));
                    pinnedByHandle.remove(Native.pointerAt(arguments[0] + Abi.ID_QP));
                    yield real(arguments);
                }
                case "rdma_resolve_route" -> {
                    int errno = route.join();
                    yield errno == 0 ? real(arguments) : new Result(-1, errno);
                }
                case "rdma_get_cm_event" -> readEvent(arguments);
                default -> real(arguments);
            };
        }

        private Result queryDevice(long[] arguments) throws Throwable {
            Result result = real(arguments);
            long flags = arguments[1] + Abi.DEVICE_ATTR_FLAGS;
            if (profile.windows == Profile.Windows.NONE) {
                int type2 = Abi.IBV_DEVICE_MEM_WINDOW_TYPE_2A | Abi.IBV_DEVICE_MEM_WINDOW_TYPE_2B;
                Native.setIntAt(flags, Native.intAt(flags) & ~type2);
            }
            return result;
        }

        private Result register(long[] arguments) throws Throwable {
            int access = (int) arguments[4];
            if ((access & Abi.IBV_ACCESS_RELAXED_ORDERING) == 0) {
                violations.add("a registration without relaxed ordering");
            }
            if (failsRegistration.test(arguments[2], (access & Abi.IBV_ACCESS_REMOTE_WRITE) != 0)) {
                return new Result(0, Errno.ENOMEM);
            }
            awaitFirmware();
            Result result = real(arguments);
            if (result.value() != 0) {
                keys.registered(result.value(), arguments[1], arguments[2], access);
            }
            return pinning(result, arguments[2]);
        }

        private Result deregister(long[] arguments) throws Throwable {
            if (keys.isKey(arguments[0])) {
                keysDying.incrementAndGet();
                keysMayDie.join();
                keysDying.decrementAndGet();
            }
            awaitFirmware();
            takeTime(gracePeriodMs);
            keys.deregistering(arguments[0]);
            pinnedByHandle.remove(arguments[0]);
            return real(arguments);
        }

        private Result makeWindow(long[] arguments) throws Throwable {
            if (profile.windows != Profile.Windows.WORKING) {
                return new Result(0, Errno.EOPNOTSUPP);
            }
            return real(arguments);
        }

        private Result createQueuePair(long[] arguments) throws Throwable {
            long attr = arguments[2];
            int sends = Native.intAt(attr + Abi.QP_INIT_MAX_SEND_WR);
            int receives = Native.intAt(attr + Abi.QP_INIT_MAX_RECV_WR);
            int ranges = Native.intAt(attr + Abi.QP_INIT_MAX_SEND_SGE);
            int inline = Native.intAt(attr + Abi.QP_INIT_MAX_INLINE);
            if (inline > profile.inlineBytes || receives > mostReceives) {
                return new Result(-1, inline > profile.inlineBytes ? Errno.EINVAL : Errno.ENOMEM);
            }
            Result result = real(arguments);
            if ((int) result.value() == 0) {
                long qp = Native.pointerAt(arguments[0] + Abi.ID_QP);
                keys.created(qp, sends, inline);
                pinnedByHandle.put(qp, profile.queueBytes(sends, receives, ranges, inline));
                if (receives == 18) {
                    pinnedByLastConnection =
                            profile.queueBytes(sends, receives, ranges, inline) + (sends + receives) * 64L;
                }
            }
            return result;
        }

        private Result readEvent(long[] arguments) throws Throwable {
            Result result = real(arguments);
            if (profile == Profile.CXGB4 && (int) result.value() == 0) {
                long event = Native.pointerAt(arguments[1]);
                if (Native.intAt(event + Abi.EVENT_STATUS) == CmEvent.REJECT_INVALID_SERVICE_ID) {
                    Native.setIntAt(event + Abi.EVENT_STATUS, -Errno.ECONNRESET);
                    Native.setIntAt(event + Abi.EVENT_PARAM + Abi.PARAM_DATA_LENGTH, 0);
                }
            }
            return result;
        }

        private Result pinning(Result made, long bytes) {
            if (made.value() != 0) {
                pinnedByHandle.put(made.value(), bytes);
            }
            return made;
        }

        private Result real(long[] all) throws Throwable {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
                long value = (long) WITH_ERRNO.invokeExact(function, state, all[0], all[1], all[2], all[3], all[4]);
                return new Result(value, state.get(JAVA_INT, 0));
            }
        }
    }

    private void awaitFirmware() {
        synchronized (firmware) {
            takeTime(profile.firmwareMs);
        }
    }

    /** It is a cost, and no test waits for it. */
    private static void takeTime(int milliseconds) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(milliseconds));
    }
}
