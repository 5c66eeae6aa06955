package allpaths.model;

import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The values that jqwik or Jazzer generates for a parameter. A test's start-up code sets the fields.
 *
 * <p>Some restrictions would make a proof much harder, and it seldom needs them. Those apply only to concrete runs, so
 * that a counterexample still has values that the framework can generate.
 */
final class Domain {
    /** From here on, neighbouring doubles are more than 1 apart. */
    private static final double WHOLE = 0x1p53;

    boolean isFuzzed;
    /** If not null, the constraints are known to apply only to this class. */
    Class<?> type;
    long least = Long.MIN_VALUE;
    long most = Long.MAX_VALUE;
    double leastReal = -Double.MAX_VALUE;
    double mostReal = Double.MAX_VALUE;
    int scale = 2;
    int leastLength;
    int mostLength = 255;
    int leastSize;
    int mostSize = 255;
    /** The first and the last of each range. */
    String characters = "";
    boolean isNotBlank;
    boolean hasUniqueElements;
    /** Of the elements or the keys. If it is null, they are left alone. */
    Domain elements;
    Domain values;

    /** Drops the runs in which the value is outside the domain. */
    void restrict(Object value) {
        if (type != null && value.getClass() != type) {
            throw Engine.unsupported("a constraint for " + type.getName() + " on a " + value.getClass().getName());
        } else if (value instanceof Long number) {
            Engine.assume(least <= number & number <= most);
        } else if (value instanceof Double || value instanceof Float) {
            restrictReal(((Number) value).doubleValue(), value instanceof Float);
        } else if (value instanceof Number number) {
            restrictInt(number.intValue());
        } else if (value instanceof Character unit) {
            restrictInt(unit);
            Engine.assume(allows(unit));
        } else if (value instanceof String text) {
            restrictText(text);
        } else if (value instanceof Optional<?> optional) {
            restrictParts(optional.isPresent() ? List.of(optional.get()) : List.of(), elements);
        } else if (value instanceof Collection<?> collection) {
            restrictSize(collection.size());
            restrictParts(collection, elements);
        } else if (value instanceof Map<?, ?> map) {
            restrictSize(map.size());
            restrictParts(map.keySet(), elements);
            restrictParts(map.values(), values);
        } else if (value.getClass().isArray()) {
            restrictArray(value);
        }
    }

    private void restrictInt(int number) {
        Engine.assume((int) Math.max(least, Integer.MIN_VALUE) <= number
                & number <= (int) Math.min(most, Integer.MAX_VALUE));
    }

    /** jqwik makes a real from a decimal with a few places, so it is finite and is not -0. */
    private void restrictReal(double number, boolean isFloat) {
        if (isFuzzed) {
            return;
        }
        Engine.assume(leastReal <= number & number <= mostReal & Double.doubleToRawLongBits(number) != Long.MIN_VALUE);
        if (Engine.isConcreteRun() && Math.abs(number) < WHOLE) {
            double unit = Math.pow(10, scale);
            double decimal = Math.rint(number * unit) / unit;
            Engine.assume((isFloat ? (float) decimal : decimal) == number);
        }
    }

    private void restrictText(String text) {
        // Jazzer counts the bytes of UTF-8, of which a unit has up to three.
        Engine.assume((isFuzzed ? leastLength / 3 : leastLength) <= text.length() & text.length() <= mostLength);
        if (!characters.isEmpty() || Engine.isConcreteRun()) {
            for (int index = 0; index < text.length(); index++) {
                Engine.assume(allows(text.charAt(index)));
            }
        }
        if (isNotBlank) {
            Engine.assume(!text.trim().isEmpty());
            Engine.assume(!Engine.isConcreteRun() || !text.trim().isBlank());
        }
        if (isFuzzed && Engine.isConcreteRun()) {
            byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
            Engine.assume(leastLength <= bytes.length && bytes.length <= mostLength
                    && new String(bytes, StandardCharsets.UTF_8).equals(text));
        }
    }

    /** By default jqwik leaves out surrogates, private use and noncharacters. */
    private boolean allows(char unit) {
        if (characters.isEmpty()) {
            return isFuzzed | unit < 0xD800 | unit > 0xF8FF & unit < 0xFDD0 | unit > 0xFDEF & unit < 0xFFFE;
        }
        boolean isAllowed = false;
        for (int range = 0; range < characters.length(); range += 2) {
            isAllowed |= characters.charAt(range) <= unit & unit <= characters.charAt(range + 1);
        }
        return isAllowed;
    }

    private void restrictSize(int size) {
        Engine.assume(leastSize <= size & size <= mostSize);
    }

    private void restrictArray(Object array) {
        restrictSize(Array.getLength(array));
        if (elements != null || hasUniqueElements) {
            List<Object> all = new ArrayList<>();
            for (int index = 0; index < Array.getLength(array); index++) {
                all.add(Array.get(array, index));
            }
            restrictParts(all, elements);
        }
    }

    private void restrictParts(Collection<?> parts, Domain domain) {
        if (domain == null && !hasUniqueElements) {
            return;
        }
        if (domain != null && domain.elements == null) {
            domain.elements = new Domain();
            domain.values = new Domain();
        }
        List<Object> earlier = new ArrayList<>();
        for (Object part : parts) {
            if (domain != null) {
                domain.restrict(part);
            }
            if (hasUniqueElements) {
                Engine.assume(!earlier.contains(part));
                earlier.add(part);
            }
        }
    }
}
