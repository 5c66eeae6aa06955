package allpaths.model;

import java.util.Collection;
import java.util.Map;

/**
 * Under {@code --entry}, other calls may have come before. This says what a reference that they can change holds now.
 *
 * <p>Lowered code asks when the call first reads such a field of an older object, or such a static.
 */
final class Earlier {
    /** One of those in {@code lower/earlier.rs}. */
    static int phase;
    /** Whether this path makes no earlier calls, and takes a summary of them. */
    private static boolean hasSkipped;

    private Earlier() {}

    static boolean skipsCalls() {
        hasSkipped = hasSkipped || Engine.summarises();
        return hasSkipped;
    }

    /** A summary too asks whether there is a call, so that its inputs are those of a replay. */
    static void beforeCall() {
        Engine.assume(!hasSkipped);
    }

    /** A gap in a summary makes the search start again, and make the calls. */
    private static void cannotCover(String reason) {
        if (hasSkipped) {
            Engine.leaveGap(reason);
        } else {
            Engine.limitChanges();
        }
    }

    /** For a field that keeps its object, which other code can reach. */
    static Object shared(Object value, String reason) {
        if (isFrozen(value)) {
            return value;
        }
        Class<?> element = Engine.component(Engine.classOf(value));
        if (element != null && element.isPrimitive() && Engine.summarises()) {
            Engine.forgetElements(value);
        } else {
            cannotCover(reason);
        }
        return value;
    }

    /** For a field that other code can set. If no constructor has run, its value means nothing. */
    static Object replaced(Object value, String reason, Class<?> type, boolean isConstructed) {
        if ((type == String.class || type.isEnum()) && Engine.summarises()) {
            return Engine.anyBoolean() ? null : type.isEnum() ? anyConstant(type) : Text.standIn(0, Text.LONGEST - 1);
        }
        if (!isConstructed) {
            throw Engine.unsupported(reason);
        }
        cannotCover(reason);
        return value;
    }

    static Object anyConstant(Class<?> type) {
        Object[] constants = type.getEnumConstants();
        return constants[Text.anyIn(0, constants.length - 1)];
    }

    /** Whether nothing can change the object, apart from fields of the user's, which are watched on their own. */
    private static boolean isFrozen(Object value) {
        if (value == null || Engine.isAnything(value) || value instanceof Enum || value instanceof Console) {
            return true;
        }
        Class<?> type = Engine.classOf(value);
        while (Engine.isUsers(type)) {
            type = Engine.superclass(type);
        }
        if (type.isArray()) {
            return Text.isSurely(Engine.length(value) == 0);
        }
        if (!type.getName().startsWith("java.util.ImmutableCollections$")) {
            return Engine.isImmutable(type);
        }
        Object[] contents = value instanceof Map ? Orders.tableOf(value) : Orders.elementsOf((Collection<?>) value);
        for (Object element : contents) {
            if (!isFrozen(element)) {
                return false;
            }
        }
        return true;
    }
}
