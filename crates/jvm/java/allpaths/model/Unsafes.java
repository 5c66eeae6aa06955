package allpaths.model;

import java.lang.reflect.Field;

// What the JDK's atomics, buffers and concurrent collections stand on. With one thread, every access is a plain one.

/** Its getters and setters are written in Rust. An offset is a field's slot, or a byte's place in an array. */
final class jdk_internal_misc_Unsafe {
    static native jdk_internal_misc_Unsafe getUnsafe();

    native int getInt(Object object, long offset);

    native void putInt(Object object, long offset, int value);

    native long getLong(Object object, long offset);

    native void putLong(Object object, long offset, long value);

    native Object getReference(Object object, long offset);

    native void putReference(Object object, long offset, Object value);

    int compareAndExchangeInt(Object object, long offset, int expected, int value) {
        int old = getInt(object, offset);
        putInt(object, offset, Engine.select(old == expected, value, old));
        return old;
    }

    long compareAndExchangeLong(Object object, long offset, long expected, long value) {
        long old = getLong(object, offset);
        putLong(object, offset, Engine.select(old == expected, value, old));
        return old;
    }

    Object compareAndExchangeReference(Object object, long offset, Object expected, Object value) {
        Object old = getReference(object, offset);
        putReference(object, offset, old == expected ? value : old);
        return old;
    }

    boolean compareAndSetInt(Object object, long offset, int expected, int value) {
        return compareAndExchangeInt(object, offset, expected, value) == expected;
    }

    boolean compareAndSetLong(Object object, long offset, long expected, long value) {
        return compareAndExchangeLong(object, offset, expected, value) == expected;
    }

    boolean compareAndSetReference(Object object, long offset, Object expected, Object value) {
        return compareAndExchangeReference(object, offset, expected, value) == expected;
    }

    long objectFieldOffset1(Class<?> type, String name) {
        return Engine.fieldOffset(type, name);
    }

    long objectFieldOffset0(Field field) {
        return Engine.fieldOffset(field.getDeclaringClass(), field.getName());
    }

    int arrayBaseOffset0(Class<?> type) {
        return 0;
    }

    int arrayIndexScale0(Class<?> type) {
        return Engine.elementSize(type);
    }

    void copyMemory0(Object from, long fromOffset, Object to, long toOffset, long bytes) {
        Engine.copy(from, (int) fromOffset, to, (int) toOffset, (int) bytes, 1);
    }

    void copySwapMemory0(Object from, long fromOffset, Object to, long toOffset, long bytes, long unit) {
        byte[] copy = Engine.newBytes((int) bytes);
        copyMemory0(from, fromOffset, copy, 0, bytes);
        for (int i = 0; i < copy.length; i++) {
            copyMemory0(copy, i ^ unit - 1, to, toOffset + i, 1);
        }
    }

    void ensureClassInitialized0(Class<?> type) {
        Engine.initialise(type);
    }

    Object allocateInstance(Class<?> type) {
        Engine.initialise(type);
        return Engine.allocate(type);
    }

    void loadFence() {}

    void storeFence() {}

    void fullFence() {}
}

final class jdk_internal_misc_UnsafeConstants {
    static final int ADDRESS_SIZE0 = 8;
    static final int PAGE_SIZE = 4096;
    static final boolean BIG_ENDIAN = false;
    static final boolean UNALIGNED_ACCESS = true;
}

final class java_util_concurrent_atomic_AtomicLong {
    private static boolean VMSupportsCS8() {
        return true;
    }
}

final class jdk_internal_util_ArraysSupport {
    /** Leaves narrow elements to the caller's own loop. For those of 2^3 bytes the callers have none. */
    public static int vectorizedMismatch(Object a, long aOffset, Object b, long bOffset, int length, int scale) {
        if (scale < 3) {
            return ~length;
        }
        jdk_internal_misc_Unsafe unsafe = jdk_internal_misc_Unsafe.getUnsafe();
        for (int i = 0; i < length; i++) {
            if (unsafe.getLong(a, aOffset + 8L * i) != unsafe.getLong(b, bOffset + 8L * i)) {
                return i;
            }
        }
        return ~0;
    }
}

/** Newer JDKs walk the stack, to warn the first caller. */
final class sun_misc_Unsafe {
    private static void beforeMemoryAccess() {}
}

final class java_nio_ByteBuffer {
    public static java.nio.ByteBuffer allocateDirect(int capacity) {
        throw Engine.unsupported("a direct buffer, which is memory outside the heap");
    }
}
