package io.lnet.rdmacore;

import io.lnet.api.lnd.NiUnavailableException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;

/** The exported functions of libibverbs and librdmacm. The libraries keep global state, so they are never unloaded. */
final class Library {
    private static final String REMEDY =
            "; install rdma-core (on Debian: librdmacm1 and ibverbs-providers), or use 'provider: iwarp'";

    final MemorySegment queryDevice;
    final MemorySegment queryPort;
    final MemorySegment allocPd;
    final MemorySegment deallocPd;
    final MemorySegment regMr;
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
    final MemorySegment migrateId;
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

    private Library(SymbolLookup verbs, SymbolLookup cm) throws NiUnavailableException {
        queryDevice = find(verbs, "ibv_query_device");
        queryPort = find(verbs, "ibv_query_port");
        allocPd = find(verbs, "ibv_alloc_pd");
        deallocPd = find(verbs, "ibv_dealloc_pd");
        regMr = find(verbs, "ibv_reg_mr");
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
        migrateId = find(cm, "rdma_migrate_id");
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

    static Library load(String verbsName, String cmName) throws NiUnavailableException {
        return new Library(open(verbsName), open(cmName));
    }

    private static SymbolLookup open(String name) throws NiUnavailableException {
        try {
            return SymbolLookup.libraryLookup(name, Arena.global());
        } catch (IllegalArgumentException e) {
            throw NiUnavailableException.hostNotReady("cannot load " + name + REMEDY);
        }
    }

    private static MemorySegment find(SymbolLookup library, String name) throws NiUnavailableException {
        return library.find(name)
                .orElseThrow(() -> NiUnavailableException.hostNotReady("the RDMA libraries lack " + name + REMEDY));
    }
}
