package io.lnet.rdmacore;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * The layouts and constants of rdma-core and the C library on 64-bit Linux. A test checks every field here against the
 * headers: one without an annotation is the C constant of the same name.
 */
final class Abi {
    /** The field is the size of this struct. */
    @Retention(RetentionPolicy.RUNTIME)
    @interface Size {
        String value();
    }

    /** The field is the offset of this member. */
    @Retention(RetentionPolicy.RUNTIME)
    @interface Member {
        String of();

        String name();

        int bytes();
    }

    @Member(of = "rdma_event_channel", name = "fd", bytes = 4)
    static final int CHANNEL_FD = 0;

    @Member(of = "rdma_cm_id", name = "verbs", bytes = 8)
    static final int ID_VERBS = 0;

    @Member(of = "rdma_cm_id", name = "qp", bytes = 8)
    static final int ID_QP = 24;

    @Member(of = "rdma_cm_id", name = "route.addr.src_addr", bytes = 16)
    static final int ID_SOURCE = 32;

    @Member(of = "rdma_cm_id", name = "route.addr.dst_addr", bytes = 16)
    static final int ID_TARGET = 160;

    @Member(of = "rdma_cm_id", name = "port_num", bytes = 1)
    static final int ID_PORT = 348;

    @Member(of = "rdma_cm_event", name = "id", bytes = 8)
    static final int EVENT_ID = 0;

    @Member(of = "rdma_cm_event", name = "listen_id", bytes = 8)
    static final int EVENT_LISTEN_ID = 8;

    @Member(of = "rdma_cm_event", name = "event", bytes = 4)
    static final int EVENT_TYPE = 16;

    @Member(of = "rdma_cm_event", name = "status", bytes = 4)
    static final int EVENT_STATUS = 20;

    @Member(of = "rdma_cm_event", name = "param.conn", bytes = 24)
    static final int EVENT_PARAM = 24;

    @Size("rdma_conn_param")
    static final int PARAM_BYTES = 24;

    @Member(of = "rdma_conn_param", name = "private_data", bytes = 8)
    static final int PARAM_DATA = 0;

    @Member(of = "rdma_conn_param", name = "private_data_len", bytes = 1)
    static final int PARAM_DATA_LENGTH = 8;

    @Member(of = "rdma_conn_param", name = "flow_control", bytes = 1)
    static final int PARAM_FLOW_CONTROL = 11;

    @Member(of = "rdma_conn_param", name = "retry_count", bytes = 1)
    static final int PARAM_RETRY_COUNT = 12;

    @Member(of = "rdma_conn_param", name = "rnr_retry_count", bytes = 1)
    static final int PARAM_RNR_RETRY_COUNT = 13;

    @Size("sockaddr_in")
    static final int SOCKADDR_BYTES = 16;

    @Member(of = "sockaddr_in", name = "sin_family", bytes = 2)
    static final int SOCKADDR_FAMILY = 0;

    @Member(of = "sockaddr_in", name = "sin_port", bytes = 2)
    static final int SOCKADDR_PORT = 2;

    @Member(of = "sockaddr_in", name = "sin_addr", bytes = 4)
    static final int SOCKADDR_ADDRESS = 4;

    @Member(of = "ibv_context", name = "device", bytes = 8)
    static final int CONTEXT_DEVICE = 0;

    @Member(of = "ibv_context", name = "ops.alloc_mw", bytes = 8)
    static final int CONTEXT_ALLOC_MW = 64;

    @Member(of = "ibv_context", name = "ops.dealloc_mw", bytes = 8)
    static final int CONTEXT_DEALLOC_MW = 80;

    @Member(of = "ibv_context", name = "ops.poll_cq", bytes = 8)
    static final int CONTEXT_POLL_CQ = 96;

    @Member(of = "ibv_context", name = "ops.req_notify_cq", bytes = 8)
    static final int CONTEXT_REQ_NOTIFY_CQ = 104;

    @Member(of = "ibv_context", name = "ops.post_send", bytes = 8)
    static final int CONTEXT_POST_SEND = 208;

    @Member(of = "ibv_context", name = "ops.post_recv", bytes = 8)
    static final int CONTEXT_POST_RECV = 216;

    @Member(of = "ibv_context", name = "cmd_fd", bytes = 4)
    static final int CONTEXT_CMD_FD = 264;

    @Member(of = "ibv_context", name = "async_fd", bytes = 4)
    static final int CONTEXT_ASYNC_FD = 268;

    @Member(of = "ibv_context", name = "num_comp_vectors", bytes = 4)
    static final int CONTEXT_VECTORS = 272;

    @Member(of = "ibv_device", name = "transport_type", bytes = 4)
    static final int DEVICE_TRANSPORT = 20;

    @Member(of = "ibv_device", name = "name", bytes = 64)
    static final int DEVICE_NAME = 24;

    @Member(of = "ibv_device", name = "dev_path", bytes = 256)
    static final int DEVICE_VERBS_PATH = 152;

    @Size("ibv_device_attr")
    static final int DEVICE_ATTR_BYTES = 232;

    @Member(of = "ibv_device_attr", name = "max_qp_wr", bytes = 4)
    static final int DEVICE_ATTR_MAX_QP_WR = 112;

    @Member(of = "ibv_device_attr", name = "device_cap_flags", bytes = 4)
    static final int DEVICE_ATTR_FLAGS = 116;

    @Member(of = "ibv_device_attr", name = "max_cqe", bytes = 4)
    static final int DEVICE_ATTR_MAX_CQE = 132;

    @Size("ibv_port_attr")
    static final int PORT_ATTR_BYTES = 52;

    @Member(of = "ibv_port_attr", name = "state", bytes = 4)
    static final int PORT_ATTR_STATE = 0;

    @Size("ibv_async_event")
    static final int ASYNC_BYTES = 16;

    @Member(of = "ibv_async_event", name = "element", bytes = 8)
    static final int ASYNC_ELEMENT = 0;

    @Member(of = "ibv_async_event", name = "event_type", bytes = 4)
    static final int ASYNC_TYPE = 8;

    @Member(of = "ibv_comp_channel", name = "fd", bytes = 4)
    static final int COMP_CHANNEL_FD = 8;

    @Member(of = "ibv_mr", name = "lkey", bytes = 4)
    static final int MR_LKEY = 36;

    @Member(of = "ibv_mr", name = "rkey", bytes = 4)
    static final int MR_RKEY = 40;

    @Member(of = "ibv_mw", name = "rkey", bytes = 4)
    static final int MW_RKEY = 16;

    @Member(of = "ibv_qp", name = "qp_num", bytes = 4)
    static final int QP_NUMBER = 52;

    @Size("ibv_qp_init_attr")
    static final int QP_INIT_BYTES = 64;

    @Member(of = "ibv_qp_init_attr", name = "send_cq", bytes = 8)
    static final int QP_INIT_SEND_CQ = 8;

    @Member(of = "ibv_qp_init_attr", name = "recv_cq", bytes = 8)
    static final int QP_INIT_RECV_CQ = 16;

    @Member(of = "ibv_qp_init_attr", name = "cap.max_send_wr", bytes = 4)
    static final int QP_INIT_MAX_SEND_WR = 32;

    @Member(of = "ibv_qp_init_attr", name = "cap.max_recv_wr", bytes = 4)
    static final int QP_INIT_MAX_RECV_WR = 36;

    @Member(of = "ibv_qp_init_attr", name = "cap.max_send_sge", bytes = 4)
    static final int QP_INIT_MAX_SEND_SGE = 40;

    @Member(of = "ibv_qp_init_attr", name = "cap.max_recv_sge", bytes = 4)
    static final int QP_INIT_MAX_RECV_SGE = 44;

    @Member(of = "ibv_qp_init_attr", name = "cap.max_inline_data", bytes = 4)
    static final int QP_INIT_MAX_INLINE = 48;

    @Member(of = "ibv_qp_init_attr", name = "qp_type", bytes = 4)
    static final int QP_INIT_TYPE = 52;

    @Size("ibv_qp_attr")
    static final int QP_ATTR_BYTES = 144;

    @Member(of = "ibv_qp_attr", name = "qp_state", bytes = 4)
    static final int QP_ATTR_STATE = 0;

    @Size("ibv_sge")
    static final int SGE_BYTES = 16;

    @Member(of = "ibv_sge", name = "addr", bytes = 8)
    static final int SGE_ADDRESS = 0;

    @Member(of = "ibv_sge", name = "length", bytes = 4)
    static final int SGE_LENGTH = 8;

    @Member(of = "ibv_sge", name = "lkey", bytes = 4)
    static final int SGE_LKEY = 12;

    @Size("ibv_recv_wr")
    static final int RECV_BYTES = 32;

    @Member(of = "ibv_recv_wr", name = "wr_id", bytes = 8)
    static final int RECV_ID = 0;

    @Member(of = "ibv_recv_wr", name = "sg_list", bytes = 8)
    static final int RECV_SG_LIST = 16;

    @Member(of = "ibv_recv_wr", name = "num_sge", bytes = 4)
    static final int RECV_NUM_SGE = 24;

    @Size("ibv_send_wr")
    static final int SEND_BYTES = 128;

    @Member(of = "ibv_send_wr", name = "wr_id", bytes = 8)
    static final int SEND_ID = 0;

    @Member(of = "ibv_send_wr", name = "sg_list", bytes = 8)
    static final int SEND_SG_LIST = 16;

    @Member(of = "ibv_send_wr", name = "num_sge", bytes = 4)
    static final int SEND_NUM_SGE = 24;

    @Member(of = "ibv_send_wr", name = "opcode", bytes = 4)
    static final int SEND_OPCODE = 28;

    @Member(of = "ibv_send_wr", name = "send_flags", bytes = 4)
    static final int SEND_FLAGS = 32;

    @Member(of = "ibv_send_wr", name = "invalidate_rkey", bytes = 4)
    static final int SEND_INVALIDATE_RKEY = 36;

    @Member(of = "ibv_send_wr", name = "wr.rdma.remote_addr", bytes = 8)
    static final int SEND_REMOTE_ADDRESS = 40;

    @Member(of = "ibv_send_wr", name = "wr.rdma.rkey", bytes = 4)
    static final int SEND_REMOTE_KEY = 48;

    @Member(of = "ibv_send_wr", name = "bind_mw.mw", bytes = 8)
    static final int SEND_BIND_MW = 80;

    @Member(of = "ibv_send_wr", name = "bind_mw.rkey", bytes = 4)
    static final int SEND_BIND_KEY = 88;

    @Member(of = "ibv_send_wr", name = "bind_mw.bind_info.mr", bytes = 8)
    static final int SEND_BIND_MR = 96;

    @Member(of = "ibv_send_wr", name = "bind_mw.bind_info.addr", bytes = 8)
    static final int SEND_BIND_ADDRESS = 104;

    @Member(of = "ibv_send_wr", name = "bind_mw.bind_info.length", bytes = 8)
    static final int SEND_BIND_LENGTH = 112;

    @Member(of = "ibv_send_wr", name = "bind_mw.bind_info.mw_access_flags", bytes = 4)
    static final int SEND_BIND_ACCESS = 120;

    @Size("ibv_wc")
    static final int WC_BYTES = 48;

    @Member(of = "ibv_wc", name = "wr_id", bytes = 8)
    static final int WC_ID = 0;

    @Member(of = "ibv_wc", name = "status", bytes = 4)
    static final int WC_STATUS = 8;

    @Member(of = "ibv_wc", name = "vendor_err", bytes = 4)
    static final int WC_VENDOR_ERROR = 16;

    @Member(of = "ibv_wc", name = "byte_len", bytes = 4)
    static final int WC_BYTE_LEN = 20;

    static final int AF_INET = 2;
    static final int F_SETFL = 4;
    static final int F_DUPFD_CLOEXEC = 1030;
    static final int O_RDWR = 2;
    static final int O_NONBLOCK = 2048;
    static final int O_CLOEXEC = 524288;

    static final int RDMA_PS_TCP = 262;
    static final int RDMA_OPTION_ID = 0;
    static final int RDMA_OPTION_ID_TOS = 0;
    static final int RDMA_OPTION_ID_REUSEADDR = 1;

    static final int IBV_TRANSPORT_IWARP = 1;
    static final int IBV_PORT_ACTIVE = 4;
    static final int IBV_DEVICE_MEM_WINDOW_TYPE_2A = 8388608;
    static final int IBV_DEVICE_MEM_WINDOW_TYPE_2B = 16777216;
    static final int IBV_MW_TYPE_2 = 2;
    static final int IBV_ACCESS_LOCAL_WRITE = 1;
    static final int IBV_ACCESS_REMOTE_WRITE = 2;
    static final int IBV_ACCESS_MW_BIND = 16;
    static final int IBV_ACCESS_RELAXED_ORDERING = 1048576;
    static final int IBV_QPT_RC = 2;
    static final int IBV_QP_STATE = 1;
    static final int IBV_QPS_ERR = 6;
    static final int IBV_EVENT_COMM_EST = 4;
    static final int IBV_WR_RDMA_WRITE = 0;
    static final int IBV_WR_SEND = 2;
    static final int IBV_WR_LOCAL_INV = 7;
    static final int IBV_WR_BIND_MW = 8;
    static final int IBV_SEND_SIGNALED = 2;
    static final int IBV_SEND_INLINE = 8;

    private Abi() {}
}
