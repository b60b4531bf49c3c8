package io.lnet.rdmacore;

import io.lnet.api.lnd.NiUnavailableException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;

/** The exported functions of libibverbs and librdmacm. The libraries keep global state, so they are never unloaded. */
final class Library {
    private static final String REMEDY =
            "; install rdma-core (on Debian: librdmacm1 and ibverbs-providers), or use 'provider: iwarp'";

    /** Gives the function that is called under that name. Tests put a stand-in for an adapter there. */
    interface Linkage {
        Linkage DIRECT = (name, function) -> function;

        MemorySegment link(String name, MemorySegment function);
    }

    final MemorySegment queryDevice;
    final MemorySegment queryPort;
    final MemorySegment allocPd;
    final MemorySegment deallocPd;
    final MemorySegment deregMr;
    final MemorySegment createCompChannel;
    final MemorySegment destroyCompChannel;
    final MemorySegment createCq;
    final MemorySegment destroyCq;
    final MemorySegment getCqEvent;
    final MemorySegment ackCqEvents;
    final MemorySegment modifyQp;
    final MemorySegment getAsyncEvent;
    final MemorySegment ackAsyncEvent;
    final MemorySegment createEventChannel;
    final MemorySegment destroyEventChannel;
    final MemorySegment getCmEvent;
    final MemorySegment ackCmEvent;
    final MemorySegment createId;
    final MemorySegment destroyId;
    final MemorySegment setOption;
    final MemorySegment bindAddr;
    final MemorySegment listen;
    final MemorySegment resolveAddr;
    final MemorySegment resolveRoute;
    final MemorySegment createQp;
    final MemorySegment destroyQp;
    final MemorySegment connect;
    final MemorySegment accept;
    final MemorySegment reject;
    final MemorySegment notifyEvent;
    final MemorySegment disconnect;

    /** It came with ibv_reg_mr_iova2 in rdma-core 28, and a driver that lacks it ignores it. */
    final boolean relaxesOrdering;

    private final MemorySegment regMr;
    private final Linkage linkage;

    private Library(SymbolLookup verbs, SymbolLookup cm, Linkage linkage) throws NiUnavailableException {
        this.linkage = linkage;
        queryDevice = find(verbs, "ibv_query_device");
        queryPort = find(verbs, "ibv_query_port");
        allocPd = find(verbs, "ibv_alloc_pd");
        deallocPd = find(verbs, "ibv_dealloc_pd");
        relaxesOrdering = verbs.find("ibv_reg_mr_iova2").isPresent();
        regMr = find(verbs, relaxesOrdering ? "ibv_reg_mr_iova2" : "ibv_reg_mr");
        deregMr = find(verbs, "ibv_dereg_mr");
        createCompChannel = find(verbs, "ibv_create_comp_channel");
        destroyCompChannel = find(verbs, "ibv_destroy_comp_channel");
        createCq = find(verbs, "ibv_create_cq");
        destroyCq = find(verbs, "ibv_destroy_cq");
        getCqEvent = find(verbs, "ibv_get_cq_event");
        ackCqEvents = find(verbs, "ibv_ack_cq_events");
        modifyQp = find(verbs, "ibv_modify_qp");
        getAsyncEvent = find(verbs, "ibv_get_async_event");
        ackAsyncEvent = find(verbs, "ibv_ack_async_event");
        createEventChannel = find(cm, "rdma_create_event_channel");
        destroyEventChannel = find(cm, "rdma_destroy_event_channel");
        getCmEvent = find(cm, "rdma_get_cm_event");
        ackCmEvent = find(cm, "rdma_ack_cm_event");
        createId = find(cm, "rdma_create_id");
        destroyId = find(cm, "rdma_destroy_id");
        setOption = find(cm, "rdma_set_option");
        bindAddr = find(cm, "rdma_bind_addr");
        listen = find(cm, "rdma_listen");
        resolveAddr = find(cm, "rdma_resolve_addr");
        resolveRoute = find(cm, "rdma_resolve_route");
        createQp = find(cm, "rdma_create_qp");
        destroyQp = find(cm, "rdma_destroy_qp");
        connect = find(cm, "rdma_connect");
        accept = find(cm, "rdma_accept");
        reject = find(cm, "rdma_reject");
        notifyEvent = find(cm, "rdma_notify");
        disconnect = find(cm, "rdma_disconnect");
    }

    static Library load(String verbsName, String cmName, Linkage linkage) throws NiUnavailableException {
        return new Library(open(verbsName), open(cmName), linkage);
    }

    /** A function that the header calls through a device's context, and that the library does not export. */
    MemorySegment operation(String name, long address) {
        MemorySegment function = Native.functionAt(address);
        return function.address() == 0 ? function : linkage.link(name, function);
    }

    /** Returns the {@code ibv_mr}, or 0. */
    long register(long domain, long address, long bytes, int access) {
        return relaxesOrdering
                ? Native.call(regMr, domain, address, bytes, address, access | Abi.IBV_ACCESS_RELAXED_ORDERING)
                : Native.call(regMr, domain, address, bytes, access);
    }

    private static SymbolLookup open(String name) throws NiUnavailableException {
        try {
            return SymbolLookup.libraryLookup(name, Arena.global());
        } catch (IllegalArgumentException e) {
            throw NiUnavailableException.hostNotReady("cannot load " + name + REMEDY);
        }
    }

    private MemorySegment find(SymbolLookup library, String name) throws NiUnavailableException {
        return library.find(name)
                .map(function -> linkage.link(name, function))
                .orElseThrow(() -> NiUnavailableException.hostNotReady("the RDMA libraries lack " + name + REMEDY));
    }
}
