package allpaths.model;

import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;

// The orders of hash collections, where they change from one run of a JVM to the next.

/**
 * A collection gets the same identity hash for every object, so that a lookup does not split the path. The real hashes
 * could only show in the order of its elements, which is therefore chosen when the program goes through them.
 */
final class Orders {
    static final String OF_IDENTITY_HASHES = "the order that identity hashes give the elements of a collection";
    /** Beyond this many elements there are too many orders. */
    private static final int MOST_SHUFFLED = 12;
    /** The same for a list that is put in order at once. */
    private static final int MOST_PERMUTED = 5;

    /** A bit for each kind of collection that has asked for an identity hash. */
    private static int askers;
    private static boolean hasSalt;
    private static int salt;

    private Orders() {}

    static int identityHash(Object object) {
        int asker = Engine.hashingCollection();
        if (asker == 0) {
            return Engine.identityHash(object);
        }
        askers |= asker;
        return 1;
    }

    /** Starts each method that goes through a collection of a kind that cannot be shuffled. */
    static void traverse(int kind) {
        if ((askers & kind) != 0) {
            Engine.narrow(OF_IDENTITY_HASHES);
        }
    }

    /** Whether any collection can have an order that needs shuffling. */
    static boolean mayShuffle() {
        return askers != 0 && !Engine.isCompetition();
    }

    /** Whether the hash of a key is made from an identity hash. */
    static boolean isUnstable(Object key) {
        int before = askers;
        askers = 0;
        java_util_HashMap.hash(key);
        boolean hasAsked = askers != 0;
        askers = before;
        return hasAsked;
    }

    /** For a collection with an unstable key. */
    static boolean canShuffle(int size) {
        if (size > MOST_SHUFFLED) {
            Engine.narrow(OF_IDENTITY_HASHES);
        }
        return size > 1 && size <= MOST_SHUFFLED;
    }

    /** Puts a list in any order. {@code what} names that order in a report. */
    @SuppressWarnings("unchecked")
    static <T> java.util.List<T> unspecified(java.util.List<T> list, String what) {
        if (list.size() > MOST_PERMUTED) {
            Engine.narrow(what);
        } else if (list.size() > 1 && Doubts.coversEveryCaseOf(what)) {
            Shuffle shuffle = new Shuffle(list.size(), false, 0);
            list.forEach(shuffle::add);
            list.replaceAll(element -> (T) shuffle.next());
        }
        return list;
    }

    /** Stands for {@code ImmutableCollections.SALT32L}, which says where {@code Set.of} and {@code Map.of} start. */
    static long salt() {
        if (!hasSalt) {
            salt = Engine.inputInt("the order of Set.of and Map.of");
            hasSalt = true;
        }
        return salt & 0xFFFF_FFFFL;
    }

    /** Stands for {@code ImmutableCollections.REVERSE}. */
    static boolean isReversed() {
        return (salt() & 1) == 0;
    }

    /** Null if the salt alone decides the order of an immutable table, whose entries have {@code stride} slots. */
    static Shuffle shuffle(Object[] table, int stride, int size) {
        boolean hasUnstableKey = false;
        for (int i = 0; mayShuffle() && i < table.length && !hasUnstableKey; i += stride) {
            hasUnstableKey = isUnstable(table[i]);
        }
        if (!hasUnstableKey || !canShuffle(size)) {
            return null;
        }
        Shuffle shuffle = new Shuffle(size, stride == 2, 0);
        for (int i = 0; i < table.length; i += stride) {
            if (table[i] != null) {
                shuffle.add(stride == 2 ? Map.entry(table[i], table[i + 1]) : table[i]);
            }
        }
        return shuffle;
    }

    /** What an immutable set or list holds, in any order and perhaps with nulls. */
    static Object[] elementsOf(Collection<?> collection) {
        if (collection instanceof java_util_ImmutableCollections$SetN set) {
            return set.elements;
        }
        if (collection instanceof java_util_ImmutableCollections$Set12 set) {
            return new Object[] {set.e0, set.e1};
        }
        return collection.toArray();
    }

    /** The same for the keys and values of an immutable map. */
    static Object[] tableOf(Object map) {
        if (map instanceof java_util_ImmutableCollections$MapN many) {
            return many.table;
        }
        Map.Entry<?, ?> only = ((Map<?, ?>) map).entrySet().iterator().next();
        return new Object[] {only.getKey(), only.getValue()};
    }
}

/** Hands out elements in the order of their real hashes. A summary takes any of them next, and remembers nothing. */
final class Shuffle implements Iterator<Object> {
    private final Object[] left;
    private final boolean areEntries;
    /** That of the {@code HashMap}, or 0 for an immutable collection, whose probing is not followed. */
    private final int capacity;
    private int count;

    Shuffle(int size, boolean areEntries, int capacity) {
        left = new Object[size];
        this.areEntries = areEntries;
        this.capacity = capacity;
    }

    void add(Object element) {
        left[count++] = element;
    }

    Object peek() {
        return left[0];
    }

    @Override
    public boolean hasNext() {
        return count > 0;
    }

    @Override
    public Object next() {
        if (count == 0) {
            throw new NoSuchElementException();
        }
        Object chosen = left[count == 1 ? 0 : Engine.summarises() ? Text.anyIn(0, count - 1) : first()];
        int at = 0;
        while (left[at] != chosen) {
            at++;
        }
        Engine.copy(left, at + 1, left, at, --count - at, Engine.elementSize(Object[].class));
        left[count] = null;
        return chosen;
    }

    private int first() {
        if (capacity == 0) {
            Engine.narrow(Orders.OF_IDENTITY_HASHES);
        }
        int first = 0;
        int least = Integer.MAX_VALUE;
        for (int i = 0; i < count; i++) {
            int hash = Objects.hashCode(areEntries ? ((Map.Entry<?, ?>) left[i]).getKey() : left[i]);
            int bucket = (hash ^ hash >>> 16) & capacity - 1 & 0xFFFF;
            first = Engine.select(bucket < least, i, first);
            least = Math.min(bucket, least);
        }
        return first;
    }
}

class java_util_ImmutableCollections$Set12 {
    Object e0;
    Object e1;
}

class java_util_ImmutableCollections$SetN {
    Object[] elements;
    int size;

    public Iterator<?> iterator() {
        Shuffle shuffle = Orders.shuffle(elements, 1, size);
        return shuffle != null ? shuffle : jdk_iterator();
    }

    private native Iterator<?> jdk_iterator();
}

class java_util_ImmutableCollections$MapN {
    Object[] table;
    int size;
}

final class java_util_ImmutableCollections$MapN$1 {
    java_util_ImmutableCollections$MapN this$0;

    public Iterator<?> iterator() {
        Shuffle shuffle = Orders.shuffle(this$0.table, 2, this$0.size);
        return shuffle != null ? shuffle : jdk_iterator();
    }

    private native Iterator<?> jdk_iterator();
}

final class java_util_HashMap$Node {
    Object key;
    Object value;
    java_util_HashMap$Node next;
}

/** Where the order is not fixed, every way through the table takes the iterator's. */
final class java_util_HashMap {
    java_util_HashMap$Node[] table;
    int size;
    int modCount;

    static native int hash(Object key);

    boolean needsShuffling() {
        if (!Orders.mayShuffle() || table == null || (Object) this instanceof LinkedHashMap) {
            return false;
        }
        for (java_util_HashMap$Node node : table) {
            for (; node != null; node = node.next) {
                if (Orders.isUnstable(node.key)) {
                    return Orders.canShuffle(size);
                }
            }
        }
        return false;
    }

    Shuffle shuffle() {
        Shuffle shuffle = new Shuffle(size, true, table.length);
        for (java_util_HashMap$Node node : table) {
            for (; node != null; node = node.next) {
                shuffle.add(node);
            }
        }
        return shuffle;
    }

    /** Like the JDK's {@code forEach}, it notices a change only at the end. */
    void visit(Consumer<java_util_HashMap$Node> action) {
        int before = modCount;
        for (Shuffle shuffle = shuffle(); shuffle.hasNext(); ) {
            action.accept((java_util_HashMap$Node) shuffle.next());
        }
        if (modCount != before) {
            throw new java.util.ConcurrentModificationException();
        }
    }

    private Object[] copyInto(Object[] array, boolean takesKeys) {
        Shuffle shuffle = shuffle();
        for (int i = 0; shuffle.hasNext(); i++) {
            java_util_HashMap$Node node = (java_util_HashMap$Node) shuffle.next();
            array[i] = takesKeys ? node.key : node.value;
        }
        return array;
    }

    Object[] keysToArray(Object[] array) {
        return needsShuffling() ? copyInto(array, true) : jdk_keysToArray(array);
    }

    private native Object[] jdk_keysToArray(Object[] array);

    Object[] valuesToArray(Object[] array) {
        return needsShuffling() ? copyInto(array, false) : jdk_valuesToArray(array);
    }

    private native Object[] jdk_valuesToArray(Object[] array);

    public void forEach(BiConsumer<Object, Object> action) {
        if (needsShuffling()) {
            visit(node -> action.accept(node.key, node.value));
        } else {
            jdk_forEach(action);
        }
    }

    private native void jdk_forEach(BiConsumer<Object, Object> action);

    public void replaceAll(BiFunction<Object, Object, Object> function) {
        if (needsShuffling()) {
            visit(node -> node.value = function.apply(node.key, node.value));
        } else {
            jdk_replaceAll(function);
        }
    }

    private native void jdk_replaceAll(BiFunction<Object, Object, Object> function);
}

abstract class java_util_HashMap$HashIterator {
    java_util_HashMap this$0;
    java_util_HashMap$Node next;
    java_util_HashMap$Node current;
    private boolean hasStarted;
    private Shuffle shuffle;

    /** The JDK's method makes the checks, and this one chooses. */
    final java_util_HashMap$Node nextNode() {
        java_util_HashMap$Node node = jdk_nextNode();
        if (!hasStarted) {
            hasStarted = true;
            shuffle = this$0.needsShuffling() ? this$0.shuffle() : null;
        }
        if (shuffle == null) {
            return node;
        }
        current = (java_util_HashMap$Node) shuffle.next();
        next = (java_util_HashMap$Node) shuffle.peek();
        return current;
    }

    private native java_util_HashMap$Node jdk_nextNode();
}

final class java_util_HashMap$KeySet {
    java_util_HashMap this$0;

    public Spliterator<?> spliterator() {
        Collection<?> self = (Collection<?>) (Object) this;
        return this$0.needsShuffling() ? Spliterators.spliterator(self, Spliterator.DISTINCT) : jdk_spliterator();
    }

    private native Spliterator<?> jdk_spliterator();

    public void forEach(Consumer<Object> action) {
        if (this$0.needsShuffling()) {
            this$0.visit(node -> action.accept(node.key));
        } else {
            jdk_forEach(action);
        }
    }

    private native void jdk_forEach(Consumer<Object> action);
}

final class java_util_HashMap$Values {
    java_util_HashMap this$0;

    public Spliterator<?> spliterator() {
        return this$0.needsShuffling() ? Spliterators.spliterator((Collection<?>) (Object) this, 0) : jdk_spliterator();
    }

    private native Spliterator<?> jdk_spliterator();

    public void forEach(Consumer<Object> action) {
        if (this$0.needsShuffling()) {
            this$0.visit(node -> action.accept(node.value));
        } else {
            jdk_forEach(action);
        }
    }

    private native void jdk_forEach(Consumer<Object> action);
}

final class java_util_HashMap$EntrySet {
    java_util_HashMap this$0;

    public Spliterator<?> spliterator() {
        Collection<?> self = (Collection<?>) (Object) this;
        return this$0.needsShuffling() ? Spliterators.spliterator(self, Spliterator.DISTINCT) : jdk_spliterator();
    }

    private native Spliterator<?> jdk_spliterator();

    public void forEach(Consumer<Object> action) {
        if (this$0.needsShuffling()) {
            this$0.visit(action::accept);
        } else {
            jdk_forEach(action);
        }
    }

    private native void jdk_forEach(Consumer<Object> action);
}

final class java_util_HashSet {
    private java_util_HashMap map;

    public Spliterator<?> spliterator() {
        return map.needsShuffling() ? ((Map<?, ?>) (Object) map).keySet().spliterator() : jdk_spliterator();
    }

    private native Spliterator<?> jdk_spliterator();
}
