package allpaths.model;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.nio.ByteOrder;

// Variable handles, without the method handles that the JDK makes them of. With one thread, every access is plain.

final class java_lang_invoke_MethodHandles {
    public static MethodHandles.Lookup lookup() {
        return lookupIn(Engine.caller(0));
    }

    public static MethodHandles.Lookup privateLookupIn(Class<?> type, MethodHandles.Lookup caller) {
        if (!Engine.isUsers(type) && Engine.isUsers(caller.lookupClass())) {
            throw Engine.unsupported("a private lookup in a class of the JDK");
        }
        return lookupIn(type);
    }

    private static MethodHandles.Lookup lookupIn(Class<?> type) {
        Object lookup = Engine.allocate(MethodHandles.Lookup.class);
        ((java_lang_invoke_MethodHandles$Lookup) lookup).lookupClass = type;
        return (MethodHandles.Lookup) lookup;
    }

    public static VarHandle arrayElementVarHandle(Class<?> type) {
        return Handle.of(null, -1, false);
    }

    public static VarHandle byteArrayViewVarHandle(Class<?> type, ByteOrder order) {
        return Handle.of(type.getComponentType(), -1, order == ByteOrder.BIG_ENDIAN);
    }
}

final class java_lang_invoke_MethodHandles$Lookup {
    Class<?> lookupClass;

    public VarHandle findVarHandle(Class<?> owner, String name, Class<?> type) throws ReflectiveOperationException {
        for (int member = 0; Engine.memberName(owner, member) != null; member++) {
            if (name.equals(Engine.memberName(owner, member))
                    && Engine.findClass(Engine.memberDescriptor(owner, member)) == type) {
                if (Modifier.isStatic(Engine.memberModifiers(owner, member))) {
                    throw Members.inaccessible();
                }
                return Handle.of(owner, member, false);
            }
        }
        if (Engine.superclass(owner) == null) {
            throw Faults.reworded(new NoSuchFieldException(name));
        }
        return findVarHandle(Engine.superclass(owner), name, type);
    }

    public Class<?> ensureInitialized(Class<?> type) {
        Engine.initialise(type);
        return type;
    }
}

final class java_lang_invoke_VarHandle {
    public static void fullFence() {}

    public static void acquireFence() {}

    public static void releaseFence() {}

    public static void storeStoreFence() {}
}

/** Stands in for a {@code VarHandle}: for a field, for the elements of arrays, or for numbers within bytes. */
final class Handle {
    /** The field's class, or the type of the numbers. Null for elements. */
    private Class<?> type;
    /** Negative but for a field. */
    private int member;
    private boolean isBigEndian;

    static VarHandle of(Class<?> type, int member, boolean isBigEndian) {
        Handle handle = new Handle();
        handle.type = type;
        handle.member = member;
        handle.isBigEndian = isBigEndian;
        return (VarHandle) (Object) handle;
    }

    public VarHandle withInvokeExactBehavior() {
        if (Engine.isUsers(Engine.caller(0))) {
            throw Engine.unsupported("VarHandle.withInvokeExactBehavior");
        }
        return (VarHandle) (Object) this;
    }

    /** Every access mode, with its arguments boxed. */
    static Object access(Object self, Object[] arguments, String mode) {
        Handle handle = (Handle) self;
        int first = handle.member < 0 ? 2 : 1;
        Object old = handle.get(arguments);
        if (arguments.length == first) {
            return old;
        }
        Object value = handle.widen(arguments[arguments.length - 1], arguments[0]);
        if (arguments.length == first + 2) {
            Object expected = handle.widen(arguments[first], arguments[0]);
            boolean isExpected = handle.typeIn(arguments[0]).isPrimitive() ? old.equals(expected) : old == expected;
            handle.set(arguments, isExpected ? value : old);
            return mode.startsWith("compareAndExchange") ? old : isExpected;
        }
        if (mode.startsWith("getAndAdd") && old instanceof Integer number) {
            value = number + (Integer) value;
        } else if (mode.startsWith("getAndAdd") && old instanceof Long number) {
            value = number + (Long) value;
        } else if (!mode.startsWith("set") && !mode.startsWith("getAndSet")) {
            throw Engine.unsupported("VarHandle." + mode);
        }
        handle.set(arguments, value);
        return old;
    }

    private Class<?> typeIn(Object holder) {
        if (member >= 0) {
            return Engine.findClass(Engine.memberDescriptor(type, member));
        }
        return type == null ? holder.getClass().getComponentType() : type;
    }

    private Object widen(Object value, Object holder) {
        Class<?> wanted = typeIn(holder);
        return wanted.isPrimitive() ? Members.convert(value, wanted) : value;
    }

    private Object get(Object[] arguments) {
        if (member >= 0) {
            return Engine.access(type, member, type.cast(arguments[0]), new Object[0]);
        }
        if (type == null) {
            return Array.get(arguments[0], (Integer) arguments[1]);
        }
        Object cell = Array.newInstance(type, 1);
        move(arguments, cell, false);
        return Array.get(cell, 0);
    }

    private void set(Object[] arguments, Object value) {
        if (member >= 0) {
            if (Modifier.isFinal(Engine.memberModifiers(type, member))) {
                throw new UnsupportedOperationException();
            }
            Engine.access(type, member, arguments[0], new Object[] {value});
        } else if (type == null) {
            Array.set(arguments[0], (Integer) arguments[1], value);
        } else {
            Object cell = Array.newInstance(type, 1);
            Array.set(cell, 0, value);
            move(arguments, cell, true);
        }
    }

    /** Moves one number between the bytes and an array of one element. */
    private void move(Object[] arguments, Object cell, boolean writes) {
        int size = Engine.elementSize(cell.getClass());
        int start = java.util.Objects.checkIndex((Integer) arguments[1], ((byte[]) arguments[0]).length - size + 1);
        for (int i = 0; i < size; i++) {
            int at = start + (isBigEndian ? size - 1 - i : i);
            if (writes) {
                Engine.copy(cell, i, arguments[0], at, 1, 1);
            } else {
                Engine.copy(arguments[0], at, cell, i, 1, 1);
            }
        }
    }
}
