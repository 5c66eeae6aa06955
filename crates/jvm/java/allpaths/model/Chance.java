package allpaths.model;

import java.util.concurrent.ThreadLocalRandom;
import java.util.random.RandomGenerator;

// Random numbers are inputs.

/** A generator without a seed yields inputs. With one, it is the JDK's. */
class java_util_Random {
    private boolean isUnseeded;

    public java_util_Random() {
        this(firstSeed());
        isUnseeded = true;
    }

    /** The JDK hands it to {@code setSeed}, where a subclass may make a generator of its own from it. */
    private static long firstSeed() {
        Class<?> maker = Engine.caller(0);
        boolean isSeen = Engine.isUsers(maker) && Engine.isSubtype(maker, java.util.Random.class);
        return isSeen ? Engine.inputLong("the seed of new Random()") : 0;
    }

    /** Only declares the JDK's constructor. */
    java_util_Random(long seed) {}

    public void setSeed(long seed) {
        isUnseeded = false;
        jdk_setSeed(seed);
    }

    private native void jdk_setSeed(long seed);

    protected int next(int bits) {
        return isUnseeded ? Engine.inputInt("Random.next(..)") >>> 32 - bits : jdk_next(bits);
    }

    private native int jdk_next(int bits);

    public int nextInt(int bound) {
        if (!yieldsInputs() || bound <= 0) {
            return jdk_nextInt(bound);
        }
        return Ranges.below(Engine.inputInt("Random.nextInt(..)"), bound);
    }

    private native int jdk_nextInt(int bound);

    public boolean nextBoolean() {
        return yieldsInputs() ? Engine.inputBoolean("Random.nextBoolean()") : next(1) != 0;
    }

    public void nextBytes(byte[] bytes) {
        if (yieldsInputs()) {
            Unseeded.fill(bytes);
        } else {
            jdk_nextBytes(bytes);
        }
    }

    private native void jdk_nextBytes(byte[] bytes);

    /** A subclass may have its own {@code next}. */
    public boolean yieldsInputs() {
        return isUnseeded && Engine.classOf(this) == java.util.Random.class;
    }
}

/** A number in a range is one input, without the loop that rejects the others. */
final class jdk_internal_util_random_RandomSupport {
    private static boolean yieldsInputs(Object generator) {
        return generator instanceof java_util_Random random && random.yieldsInputs();
    }

    public static int boundedNextInt(RandomGenerator generator, int origin, int bound) {
        if (!yieldsInputs(generator) || origin >= bound) {
            return jdk_boundedNextInt(generator, origin, bound);
        }
        return (int) Ranges.within(Engine.inputInt("Random.nextInt(..)"), origin, bound - 1);
    }

    private static native int jdk_boundedNextInt(RandomGenerator generator, int origin, int bound);

    public static long boundedNextLong(RandomGenerator generator, long origin, long bound) {
        if (!yieldsInputs(generator) || origin >= bound) {
            return jdk_boundedNextLong(generator, origin, bound);
        }
        return Ranges.within(Engine.inputLong("Random.nextLong(..)"), origin, bound - 1);
    }

    private static native long jdk_boundedNextLong(RandomGenerator generator, long origin, long bound);

    public static long boundedNextLong(RandomGenerator generator, long bound) {
        return yieldsInputs(generator) ? boundedNextLong(generator, 0, bound) : jdk_boundedNextLong(generator, bound);
    }

    private static native long jdk_boundedNextLong(RandomGenerator generator, long bound);
}

final class java_util_concurrent_ThreadLocalRandom {
    private static final ThreadLocalRandom instance = (ThreadLocalRandom) Engine.allocate(ThreadLocalRandom.class);

    /** Set while a skip list takes a key whose comparisons the program cannot notice. */
    static boolean isLevelUnseen;

    public static ThreadLocalRandom current() {
        return instance;
    }

    public boolean yieldsInputs() {
        return true;
    }

    public void setSeed(long seed) {
        throw new UnsupportedOperationException();
    }

    public int nextInt() {
        return Engine.inputInt("ThreadLocalRandom.nextInt()");
    }

    public long nextLong() {
        return Engine.inputLong("ThreadLocalRandom.nextLong()");
    }

    final long nextSeed() {
        return nextLong();
    }

    // The concurrent classes spread threads over cells by a probe, which means nothing to a single thread.

    static void localInit() {}

    static int getProbe() {
        return 1;
    }

    static int advanceProbe(int probe) {
        return probe;
    }

    /** An odd number gives a node of a skip list no level above the first. */
    static int nextSecondarySeed() {
        return isLevelUnseen ? 1 : Engine.inputInt("the levels of a skip list");
    }
}

final class java_util_concurrent_ConcurrentSkipListMap {
    private java.util.Comparator<?> comparator;

    private Object doPut(Object key, Object value, boolean keepsOld) {
        java_util_concurrent_ThreadLocalRandom.isLevelUnseen =
                comparator == null && key != null && Engine.isImmutable(key.getClass());
        try {
            return jdk_doPut(key, value, keepsOld);
        } finally {
            java_util_concurrent_ThreadLocalRandom.isLevelUnseen = false;
        }
    }

    private native Object jdk_doPut(Object key, Object value, boolean keepsOld);
}

final class java_util_UUID {
    /** Six bits give the version and the variant. */
    public static java.util.UUID randomUUID() {
        long high = Engine.inputLong("UUID.randomUUID(), high half") & ~0xF000L | 0x4000L;
        return new java.util.UUID(high, Engine.inputLong("UUID.randomUUID(), low half") >>> 2 | Long.MIN_VALUE);
    }
}

/** Narrows a fresh input. A search assumes the range, but most guesses would end there, so they take its start. */
final class Ranges {
    private Ranges() {}

    static int below(int input, int bound) {
        int value = Engine.isConcreteRun() && !Engine.isBelow(input, bound) ? 0 : input;
        Engine.assume(Engine.isBelow(value, bound));
        return value;
    }

    /** Splits the path once for each value that a number in a range can have. */
    static int split(int number, int least, int greatest) {
        if (least == greatest) {
            return least;
        }
        int middle = least + (greatest - least) / 2;
        return number <= middle ? split(number, least, middle) : split(number, middle + 1, greatest);
    }

    static long within(long input, long least, long greatest) {
        long value = Engine.isConcreteRun() && (input < least || input > greatest) ? least : input;
        Engine.assume(least <= value & value <= greatest);
        return value;
    }
}

final class Unseeded {
    private Unseeded() {}

    static byte[] fill(byte[] bytes) {
        Engine.fillWithInput("the random bytes", bytes);
        return bytes;
    }

    /** A multiple of 2^-53 below 1, as {@code Random.nextDouble} gives. */
    static double fraction() {
        return (Engine.inputLong("Math.random() * 2^64") >>> 11) * 0x1p-53;
    }
}
