package allpaths.model;

/**
 * An array of objects that is an input. It has any length, and an element is made when it is first read.
 *
 * <p>Until then it holds a mark, at which {@code aaload} calls {@link #get}. A summary does not keep what it makes for
 * a loop, so that the loop's states can repeat.
 */
final class Elements {
    /** Linux gives the arguments at most 6 MiB, and each takes a pointer and a terminator. */
    private static final int MOST_ARGUMENTS = (6 << 20) / 9;
    /** Linux gives one argument 32 pages, with its terminator. */
    private static final int LONGEST_ARGUMENT = 32 * 4096 - 1;
    /** A search gives up on a loop that needs more exact elements than this. Guessing goes on. */
    private static final int MOST_EXACT = 8;

    private static Elements newest;

    private Elements older;
    private Object[] array;
    /** The class of the elements. In a copy, the array's own may be wider. */
    private Class<?> type;
    /** Null for a copy, whose marks no longer tell which element they stand for. */
    private String name;
    /** The type of the elements, with its type arguments. */
    private String signature;
    private boolean areArguments;
    private int exactCount;
    /** The latest summary, which a second read must find again. */
    private Object last;
    private int lastIndex;
    /** A summary keeps its exact elements here, since states with different arrays of objects cannot be joined. */
    private Exact exact;

    private record Exact(int index, Object element, Exact older) {}

    private Elements(Object[] array, Class<?> type, String name) {
        this.array = array;
        this.type = type;
        this.name = name;
        older = newest;
        newest = this;
    }

    static Object[] defer(Object[] array, String name, Class<?> type, String signature, boolean areArguments) {
        Engine.assume(!areArguments | array.length <= MOST_ARGUMENTS);
        Engine.markUnmade(array);
        Elements elements = new Elements(array, type, name);
        elements.signature = signature;
        elements.areArguments = areArguments;
        return array;
    }

    /** Lets the state repeat after a try of a property. An array that the property has kept can no longer be read. */
    static void forget() {
        newest = null;
    }

    private static Elements of(Object array) {
        Elements elements = newest;
        while (elements != null && elements.array != array) {
            elements = elements.older;
        }
        return elements;
    }

    /** A copy of an input counts too. */
    static boolean isInput(Object array) {
        return of(array) != null;
    }

    static boolean summarisesStrings(Object[] array) {
        return isInput(array) && array instanceof String[] && Text.summarises(array.length);
    }

    /** A summary keeps the element exact if its index is known and below {@code exactBelow}. */
    static Object get(Object[] array, int index, int exactBelow) {
        Elements elements = of(array);
        if (elements == null) {
            throw Engine.unsupported("an array of objects is read whose contents were generalised away");
        }
        for (Exact exact = elements.exact; exact != null; exact = exact.older) {
            if (exact.index == index) {
                return exact.element;
            }
        }
        boolean isEarly = Engine.isKnown(index) && index < exactBelow;
        if (!(isEarly && elements.canBeExact()) && elements.summarises()) {
            return elements.summary(index);
        }
        return elements.make(index, isEarly);
    }

    /** A row that was written through its summary must not appear again as another object. */
    private boolean canBeExact() {
        return name != null && (last == null || !type.isArray());
    }

    private boolean summarises() {
        boolean isRow = type.isArray() && type.componentType().isPrimitive();
        boolean isNumber = type == Integer.class || type == Long.class || type == Double.class;
        return (type == String.class || type.isEnum() || isRow || isNumber) && Engine.summarises();
    }

    private Object summary(int index) {
        if (last == null || lastIndex != index) {
            if (type == String.class) {
                last = Text.standIn(0, areArguments ? LONGEST_ARGUMENT : Text.LONGEST - 1);
            } else if (type.isArray()) {
                int length = Text.anyIn(0, Text.LONGEST - 1);
                last = Engine.standForMany(Engine.allocateArray(type.componentType(), length), null);
            } else if (type == Integer.class) {
                last = Engine.anyInt();
            } else if (type == Long.class) {
                last = Engine.anyLong();
            } else if (type == Double.class) {
                last = Engine.anyDouble();
            } else {
                last = Earlier.anyConstant(type);
            }
            lastIndex = index;
        }
        return last;
    }

    private Object make(int given, boolean isEarly) {
        if (!canBeExact()) {
            throw Engine.unsupported("an element of an input array is needed that was summarised");
        }
        if (!isEarly && ++exactCount > MOST_EXACT && !Engine.isConcreteRun()) {
            throw tooMany();
        }
        int index = 0;
        while (index != given && !Engine.isKnown(given)) {
            if (++index == MOST_EXACT) {
                throw tooMany();
            }
        }
        index = Engine.isKnown(given) ? given : index;
        Object element;
        Engine.startElement();
        if (areArguments) {
            element = Engine.inputArgument(name, index);
            Engine.noteText();
            Engine.assume(((String) element).length() <= LONGEST_ARGUMENT);
        } else {
            element = Engine.makeElement(name, index, signature);
        }
        Engine.endElement(array, index);
        if (summarises()) {
            exact = new Exact(index, element, exact);
        } else {
            array[index] = element;
        }
        return element;
    }

    private Error tooMany() {
        return Engine.unsupported("`" + name + "` may have any length, but only runs that use up to " + MOST_EXACT
                + " of its elements were covered: test its length, or write a harness that bounds it");
    }

    /** Comes before a copy. Either the marks go along, or the elements are made first. */
    static void prepareCopy(Object from, int start, Object to, int count) {
        Elements source = of(from);
        if (source == null) {
            return;
        }
        Elements target = of(to);
        boolean canPassMarks = !source.type.isArray() && (target == null || target.type == source.type);
        if (!(Engine.isKnown(start | count) && source.canBeExact()) && canPassMarks && source.summarises()) {
            target = target == null ? new Elements((Object[]) to, source.type, null) : target;
            target.name = null;
            target.last = null;
            target.exact = null;
            target.areArguments = source.areArguments;
            return;
        }
        for (int i = 0; i < count; i++) {
            // The read makes the element, and may keep it elsewhere.
            source.array[start + i] = source.array[start + i];
        }
    }
}
