package io.lnet.selftest.lst;

/** The offsets of the fields in a {@link Frame}, and their fixed values. A field has 32 bits unless it says otherwise. */
final class Wire {
    /** 64 bits, in every request. */
    static final int REPLY_ID = 24;

    /** In every reply: a positive error number. */
    static final int STATUS = 24;

    /** 64 bits, in BRW and TEST. */
    static final int BULK_ID = 32;

    /** In every control request but TEST. */
    static final int SESSION = 32;

    /** In every control reply. */
    static final int CURRENT_SESSION = 28;

    /** The one feature: bulk sizes are in bytes, not pages. */
    static final int BULK_LEN = 1;

    static final int PAGE_BYTES = 4096;

    private Wire() {}

    static boolean areKnown(int features) {
        return (features & ~BULK_LEN) == 0;
    }

    static final class MakeSession {
        static final int FORCE = 48;
        static final int NAME = 52;
        static final int REPLY_TIMEOUT = 44;
        static final int REPLY_NAME = 48;

        private MakeSession() {}
    }

    static final class Debug {
        static final int REPLY_TIMEOUT = 44;
        static final int REPLY_NAME = 52;

        private Debug() {}
    }

    static final class Batch {
        /** 64 bits. */
        static final int ID = 48;

        static final int OPERATION = 56;
        static final int TEST_INDEX = 60;
        static final int FORCE = 64;
        static final int REPLY_ACTIVE = 44;

        static final int RUN = 1;
        static final int STOP = 2;
        static final int QUERY = 3;

        private Batch() {}
    }

    static final class Test {
        static final int SESSION = 40;

        /** 64 bits. */
        static final int BATCH = 56;

        static final int SERVICE = 64;
        static final int LOOP = 68;
        static final int CONCURRENCY = 72;

        /** 8 bits. */
        static final int IS_CLIENT = 76;

        /** 8 bits. */
        static final int STOP_ON_ERROR = 77;

        static final int SERVERS = 78;

        /** 16 bits with {@link #BULK_LEN}. */
        static final int DIRECTION = 82;

        /** 16 bits, with {@link #BULK_LEN} only. */
        static final int CHECK = 84;

        /** In pages without {@link #BULK_LEN}. */
        static final int LENGTH = 86;

        /** With {@link #BULK_LEN} only. */
        static final int OFFSET = 90;

        static final int CHECK_OF_PAGES = 90;

        static final int FOREVER = -1;

        /** An entry in the list of servers: a NID and a PID. */
        static final int SERVER_BYTES = 12;

        private Test() {}
    }

    static final class Stat {
        /** Where the counters begin; they follow each other with no gap. */
        static final int REPLY_COUNTERS = 44;

        private Stat() {}
    }

    static final class Brw {
        static final int DIRECTION = 40;
        static final int LENGTH = 44;
        static final int CHECK = 48;

        private Brw() {}
    }

    static final class Ping {
        static final int MAGIC = 32;
        static final int SEQUENCE = 36;

        /** 64 bits. */
        static final int SECONDS = 40;

        /** 64 bits. */
        static final int NANOSECONDS = 48;

        static final int REPLY_MAGIC = 28;
        static final int REPLY_SEQUENCE = 32;

        static final int MAGIC_VALUE = 0xBABE_FACE;

        private Ping() {}
    }
}
