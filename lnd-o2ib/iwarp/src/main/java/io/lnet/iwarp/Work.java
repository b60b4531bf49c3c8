package io.lnet.iwarp;

import io.lnet.verbs.CompletionQueue;
import java.lang.foreign.MemorySegment;

/** A posted send, write or receive. Its bytes are the head's range and then the body's. */
final class Work {
    long wrId;
    boolean signalled;

    /** RDMAP's opcode. */
    int opcode;

    MemorySegment head = MemorySegment.NULL;
    long headOffset;
    int headLength;
    MemorySegment body = MemorySegment.NULL;
    long bodyOffset;
    int length;
    int msn;
    int remoteKey;
    long remoteAddress;

    /** Sets what every kind of work has, with no body. */
    Work set(long id, int rdmapOpcode, MemorySegment memory, long offset, int bytes) {
        wrId = id;
        opcode = rdmapOpcode;
        head = memory;
        headOffset = offset;
        headLength = bytes;
        body = MemorySegment.NULL;
        length = bytes;
        return this;
    }

    int headerBytes() {
        return opcode == Fpdu.WRITE ? Fpdu.TAGGED_HEADER_BYTES : Fpdu.UNTAGGED_HEADER_BYTES;
    }

    int completionOpcode() {
        return opcode == Fpdu.WRITE ? CompletionQueue.OPCODE_RDMA_WRITE : CompletionQueue.OPCODE_SEND;
    }
}
