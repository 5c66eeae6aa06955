package allpaths.model;

import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.BaseStream;

/** The rows of a parameterized test. Each holds the arguments of one invocation. */
final class TestRows {
    private static final String ARGUMENTS = "org/junit/jupiter/params/provider/Arguments";
    private static final String NAMED = "org/junit/jupiter/api/Named";

    /** Counts from 1, and is 0 outside an invocation. The report of a failure names it. */
    static int number;

    private static final ArrayDeque<Iterator<?>> SOURCES = new ArrayDeque<>();
    private static boolean isJUnit4;
    private static Object[] row;

    private TestRows() {}

    static void addRow(Object[] cells) {
        SOURCES.add(Collections.singleton(cells).iterator());
    }

    static void addRepetitions(int count) {
        SOURCES.add(Collections.nCopies(Math.max(count, 0), new Object[0]).iterator());
    }

    /** What the factory of a {@code @MethodSource} returns. */
    static void addArguments(Object items) {
        SOURCES.add(iterator(items));
    }

    static void addField(Object items) {
        addArguments(items instanceof Supplier<?> supplier ? supplier.get() : items);
    }

    /** What JUnit 4's {@code @Parameters} returns. */
    static void addParameters(Object items) {
        isJUnit4 = true;
        addArguments(items);
    }

    static Iterator<?> iterator(Object items) {
        if (items instanceof BaseStream<?, ?> stream) {
            return stream.iterator();
        } else if (items instanceof Iterable<?> iterable) {
            return iterable.iterator();
        } else if (items instanceof Iterator<?> iterator) {
            return iterator;
        } else if (items == null || !items.getClass().isArray()) {
            throw Engine.unsupported("a factory of tests or arguments whose result is no stream, collection or array");
        }
        List<Object> elements = new ArrayList<>();
        for (int index = 0; index < Array.getLength(items); index++) {
            elements.add(Array.get(items, index));
        }
        return elements.iterator();
    }

    /** Ends the invocation of one row, and tells whether there is another. */
    static boolean next() throws Exception {
        for (int index = 0; row != null && !isJUnit4 && index < row.length; index++) {
            if (row[index] instanceof AutoCloseable resource) {
                resource.close();
            }
        }
        int done = number;
        number = 0;
        while (!SOURCES.isEmpty() && !SOURCES.peek().hasNext()) {
            SOURCES.remove();
        }
        if (SOURCES.isEmpty()) {
            if (done == 0) {
                throw Engine.unsupported("a parameterized test with no arguments");
            }
            return false;
        }
        row = cells(SOURCES.peek().next());
        number = done + 1;
        return true;
    }

    private static Object[] cells(Object item) {
        Object[] cells;
        if (item instanceof Object[] array && (isJUnit4 || !array.getClass().getComponentType().isArray())) {
            cells = array;
        } else if (!isJUnit4 && Tests.is(item, ARGUMENTS)) {
            cells = (Object[]) Tests.callInterface(item, ARGUMENTS, "get");
        } else {
            cells = new Object[] {item};
        }
        Object[] payloads = new Object[cells.length];
        for (int index = 0; index < cells.length; index++) {
            boolean isNamed = !isJUnit4 && Tests.is(cells[index], NAMED);
            payloads[index] = isNamed ? Tests.callInterface(cells[index], NAMED, "getPayload") : cells[index];
        }
        return payloads;
    }

    static Object cell(int index, Class<?> type) {
        if (index >= row.length) {
            throw Engine.unsupported("a parameter of type " + type.getName() + " that its row has no argument for");
        }
        return fit(row[index], type);
    }

    /** JUnit 5 turns a string into a value of the parameter's type. */
    static Object converted(int index, Class<?> type) {
        if (index >= row.length || !(row[index] instanceof String text) || type.isInstance(text)) {
            return cell(index, type);
        }
        try {
            return fit(parse(text, type), type);
        } catch (ReflectiveOperationException | RuntimeException failure) {
            throw misfit(type);
        }
    }

    private static Object fit(Object value, Class<?> type) {
        try {
            return Members.convert(value, type);
        } catch (IllegalArgumentException failure) {
            throw misfit(type);
        }
    }

    private static Error misfit(Class<?> type) {
        return Engine.unsupported("turning an argument of invocation " + number + " into " + type.getName());
    }

    private static Object parse(String text, Class<?> type) throws ReflectiveOperationException {
        if (type == int.class || type == Integer.class) {
            return Integer.decode(text.replace("_", ""));
        } else if (type == long.class || type == Long.class) {
            return Long.decode(text.replace("_", ""));
        } else if (type == short.class || type == Short.class) {
            return Short.decode(text.replace("_", ""));
        } else if (type == byte.class || type == Byte.class) {
            return Byte.decode(text.replace("_", ""));
        } else if (type == double.class || type == Double.class) {
            return Double.valueOf(text.replace("_", ""));
        } else if (type == float.class || type == Float.class) {
            return Float.valueOf(text.replace("_", ""));
        } else if ((type == char.class || type == Character.class) && text.length() == 1) {
            return text.charAt(0);
        } else if ((type == boolean.class || type == Boolean.class)
                && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))) {
            return Boolean.valueOf(text);
        } else if (type == BigInteger.class) {
            return new BigInteger(text);
        } else if (type == BigDecimal.class) {
            return new BigDecimal(text);
        } else if (type == java.io.File.class) {
            return new java.io.File(text);
        } else if (type == java.nio.file.Path.class) {
            return java.nio.file.Path.of(text);
        } else if (type == java.nio.charset.Charset.class) {
            return java.nio.charset.Charset.forName(text);
        } else if (type == java.net.URI.class) {
            return java.net.URI.create(text);
        } else if (type == java.util.UUID.class) {
            return java.util.UUID.fromString(text);
        } else if (type.isEnum()) {
            return constant(text, type);
        } else if (type.getName().startsWith("java.time.")) {
            return type.getMethod("parse", CharSequence.class).invoke(null, text);
        } else if (Engine.isUsers(type)) {
            return make(text, type);
        }
        throw misfit(type);
    }

    private static Object constant(String name, Class<?> type) {
        for (Object constant : Engine.enumConstants(type)) {
            if (((Enum<?>) constant).name().equals(name)) {
                return constant;
            }
        }
        throw misfit(type);
    }

    /** By the class's only factory that takes a string, or else by such a constructor. */
    private static Object make(String text, Class<?> type) {
        String factory = "(Ljava/lang/String;)L" + type.getName().replace('.', '/') + ";";
        List<Integer> factories = new ArrayList<>();
        int constructor = -1;
        for (int member = 0; Engine.memberName(type, member) != null; member++) {
            int modifiers = Engine.memberModifiers(type, member);
            String descriptor = Engine.memberDescriptor(type, member);
            if (Modifier.isPrivate(modifiers)) {
                continue;
            } else if (Modifier.isStatic(modifiers) && descriptor.equals(factory)) {
                factories.add(member);
            } else if (Engine.memberName(type, member).equals("<init>") && descriptor.equals("(Ljava/lang/String;)V")) {
                constructor = member;
            }
        }
        int chosen = factories.size() == 1 ? factories.get(0) : constructor;
        if (chosen < 0) {
            throw misfit(type);
        }
        return Engine.access(type, chosen, null, new Object[] {text});
    }

    static Object empty(Class<?> type) {
        if (type == String.class) {
            return "";
        } else if (type == List.class || type == java.util.Collection.class) {
            return Collections.emptyList();
        } else if (type == Set.class) {
            return Collections.emptySet();
        } else if (type == Map.class) {
            return Collections.emptyMap();
        } else if (type.isArray()) {
            return Array.newInstance(type.getComponentType(), 0);
        }
        throw Engine.unsupported("@EmptySource for " + type.getName());
    }
}
