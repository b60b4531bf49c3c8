package io.lnet.traffic;

import io.lnet.internal.collections.LongMap;
import io.lnet.internal.observe.Grouping;
import io.lnet.internal.observe.TrafficReport;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The accounts of one grouping on one loop. When it is full, the lighter half goes. As in the Space-Saving algorithm, a
 * newcomer starts at the most that any of those weighed, so a key that is truly heavier than that always has an account.
 */
final class HeaviestAccounts {
    static final int CAPACITY = 2048;

    private final LongMap<Account> byKey = new LongMap<>();

    /** Those in use come first, and then the spare ones. */
    private final List<Account> accounts = new ArrayList<>(CAPACITY);

    private int inUse;
    private long floor;

    /** Messages come in bursts, and each names two peers. */
    private @Nullable Account latest;

    private @Nullable Account previous;

    /** If the account {@linkplain Account#isNew is new}, the caller names it. */
    Account of(long key) {
        if (latest == null || latest.key != key) {
            Account account = previous != null && previous.key == key ? previous : byKey.get(key);
            account = account != null ? account : open(key);
            previous = latest;
            latest = account;
        }
        return latest;
    }

    private Account open(long key) {
        if (inUse == CAPACITY) {
            giveUpTheLighterHalf();
        } else if (inUse == accounts.size()) {
            accounts.add(new Account());
        }
        Account account = accounts.get(inUse++);
        account.open(key, floor);
        byKey.put(key, account);
        return account;
    }

    private void giveUpTheLighterHalf() {
        inUse = CAPACITY / 2;
        latest = null;
        previous = null;
        moveHeaviestToTheFront();
        for (int i = inUse; i < CAPACITY; i++) {
            floor = Math.max(floor, accounts.get(i).weight());
            byKey.remove(accounts.get(i).key);
        }
    }

    /** Hoare's selection. A sort would allocate, and take several times as long on the loop. */
    private void moveHeaviestToTheFront() {
        int low = 0;
        int high = CAPACITY - 1;
        while (low < high) {
            long pivot = accounts.get(inUse).weight();
            int left = low;
            int right = high;
            while (left <= right) {
                while (accounts.get(left).weight() > pivot) {
                    left++;
                }
                while (accounts.get(right).weight() < pivot) {
                    right--;
                }
                if (left <= right) {
                    Collections.swap(accounts, left++, right--);
                }
            }
            low = right < inUse ? left : low;
            high = inUse < left ? right : high;
        }
    }

    TrafficReport report(Grouping by, long unknownMessages) {
        return new TrafficReport(
                by,
                accounts.stream().limit(inUse).map(account -> account.row(by)).toList(),
                floor,
                unknownMessages);
    }
}
