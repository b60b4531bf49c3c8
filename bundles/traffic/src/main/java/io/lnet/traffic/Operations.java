package io.lnet.traffic;

/** The names of Lustre's common operations. */
final class Operations {
    private Operations() {}

    static String nameOf(int opcode) {
        return switch (opcode) {
            case 1 -> "ost_getattr";
            case 2 -> "ost_setattr";
            case 3 -> "ost_read";
            case 4 -> "ost_write";
            case 5 -> "ost_create";
            case 6 -> "ost_destroy";
            case 7 -> "ost_get_info";
            case 8 -> "ost_connect";
            case 9 -> "ost_disconnect";
            case 10 -> "ost_punch";
            case 13 -> "ost_statfs";
            case 16 -> "ost_sync";
            case 17 -> "ost_set_info";
            case 19 -> "ost_quotactl";
            case 21 -> "ost_ladvise";
            case 22 -> "ost_fallocate";
            case 23 -> "ost_seek";
            case 33 -> "mds_getattr";
            case 34 -> "mds_getattr_name";
            case 35 -> "mds_close";
            case 36 -> "mds_reint";
            case 37 -> "mds_readpage";
            case 38 -> "mds_connect";
            case 39 -> "mds_disconnect";
            case 40 -> "mds_get_root";
            case 41 -> "mds_statfs";
            case 44 -> "mds_sync";
            case 46 -> "mds_set_info";
            case 48 -> "mds_quotactl";
            case 49 -> "mds_getxattr";
            case 53 -> "mds_get_info";
            case 61 -> "mds_swap_layouts";
            case 62 -> "mds_rmfid";
            case 63 -> "mds_batch";
            case 101 -> "ldlm_enqueue";
            case 102 -> "ldlm_convert";
            case 103 -> "ldlm_cancel";
            case 104 -> "ldlm_bl_callback";
            case 105 -> "ldlm_cp_callback";
            case 106 -> "ldlm_gl_callback";
            case 107 -> "ldlm_set_info";
            case 250 -> "mgs_connect";
            case 251 -> "mgs_disconnect";
            case 253 -> "mgs_target_reg";
            case 255 -> "mgs_set_info";
            case 256 -> "mgs_config_read";
            case 400 -> "obd_ping";
            case 700 -> "seq_query";
            case 900 -> "fld_query";
            case 1000 -> "out_update";
            default -> "opcode_" + Integer.toUnsignedString(opcode);
        };
    }
}
