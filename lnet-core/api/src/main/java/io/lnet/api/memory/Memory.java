package io.lnet.api.memory;

import java.util.concurrent.CompletableFuture;
import org.osgi.annotation.versioning.ProviderType;

/** A node's off-heap memory. It belongs to the router, so a slab outlives the LND that asked for it. Any thread may call. */
@ProviderType
public interface Memory {
    /** Zeroed memory for payloads, made and announced to the observers off the loops. It fails if one of them refuses it. */
    CompletableFuture<Slab> allocateForPayloads(long bytes);

    /** What the router's pools may grow to, so that a device can tell how much it will have to pin. */
    long poolBytes();

    /** The size of the slabs for payloads that exist now. */
    long payloadBytes();

    /** Zeroed memory at once, for small needs such as frame headers. A device registers it on first use. */
    Slab allocate(long bytes);

    /** Frees the slab off the loops. Later access throws instead of corrupting memory. Freeing twice does nothing. */
    void free(Slab slab);

    void addObserver(SlabObserver observer);

    void removeObserver(SlabObserver observer);
}
