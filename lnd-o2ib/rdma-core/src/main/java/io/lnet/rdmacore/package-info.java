/**
 * Verbs on InfiniBand, RoCE and iWARP adapters, through the system's librdmacm and libibverbs.
 *
 * <p>Three rules keep a caller from crashing the JVM. Each native handle has one owner, which forgets the pointer when it
 * releases it. A call checks its thread and the handle's state before it reaches C. And a parent is counted by its
 * children, so it is released last whatever the order in which they are closed: {@code Adapter} by {@code Domain}, that
 * by {@code NativeDevice}, and that by its channels and completion queues.
 */
@NullMarked
package io.lnet.rdmacore;

import org.jspecify.annotations.NullMarked;
