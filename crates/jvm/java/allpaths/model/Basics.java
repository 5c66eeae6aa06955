package allpaths.model;

import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

// Patches for what the virtual machine itself provides: objects, arrays, throwables and references.

final class java_lang_Object {
    public int hashCode() {
        return Orders.identityHash(this);
    }

    protected Object clone() throws CloneNotSupportedException {
        if (!(((Object) this) instanceof Cloneable)) {
            throw new CloneNotSupportedException(Engine.classOf(this).getName());
        }
        if (Elements.isInput(this)) {
            Object[] array = (Object[]) (Object) this;
            return java.util.Arrays.copyOf(array, array.length);
        }
        return Engine.duplicate(this);
    }
}

/** Newer JDKs keep the hash in a field, so that a collection could not be given one of its own. */
final class java_lang_Enum {
    public int hashCode() {
        return Orders.identityHash(this);
    }
}

final class java_lang_reflect_Array {
    private static Object newArray(Class<?> component, int length) {
        if (component == void.class) {
            throw new IllegalArgumentException();
        }
        return Engine.allocateArray(component, length);
    }

    private static Object multiNewArray(Class<?> component, int[] lengths) {
        if (lengths.length == 0) {
            throw new IllegalArgumentException("Wrong number of dimensions");
        }
        for (int i = 1; i < lengths.length; i++) {
            component = Engine.classOf(newArray(component, 0));
        }
        return Bytecodes.newArrays(Engine.classOf(newArray(component, 0)), lengths);
    }

    public static int getLength(Object array) {
        if (!array.getClass().isArray()) {
            throw new IllegalArgumentException("Argument is not an array");
        }
        return Engine.length(array);
    }

    public static Object get(Object array, int index) {
        getLength(array);
        switch (array.getClass().getName().charAt(1)) {
            case 'Z': return ((boolean[]) array)[index];
            case 'B': return ((byte[]) array)[index];
            case 'C': return ((char[]) array)[index];
            case 'S': return ((short[]) array)[index];
            case 'I': return ((int[]) array)[index];
            case 'J': return ((long[]) array)[index];
            case 'F': return ((float[]) array)[index];
            case 'D': return ((double[]) array)[index];
            default: return ((Object[]) array)[index];
        }
    }

    public static void set(Object array, int index, Object given) {
        getLength(array);
        Object value = Members.convert(given, array.getClass().getComponentType());
        switch (array.getClass().getName().charAt(1)) {
            case 'Z' -> ((boolean[]) array)[index] = (Boolean) value;
            case 'B' -> ((byte[]) array)[index] = (Byte) value;
            case 'C' -> ((char[]) array)[index] = (Character) value;
            case 'S' -> ((short[]) array)[index] = (Short) value;
            case 'I' -> ((int[]) array)[index] = (Integer) value;
            case 'J' -> ((long[]) array)[index] = (Long) value;
            case 'F' -> ((float[]) array)[index] = (Float) value;
            case 'D' -> ((double[]) array)[index] = (Double) value;
            default -> ((Object[]) array)[index] = value;
        }
    }
}

/** Needs no statics. */
class java_lang_Throwable {
    private String detailMessage;
    private Throwable cause;
    private List<Throwable> suppressedExceptions;
    private boolean dropsSuppressed;
    private Object backtrace;
    private StackTraceElement[] stackTrace;
    private boolean dropsTrace;
    boolean isReworded;

    public java_lang_Throwable() {
        this((String) null);
    }

    public java_lang_Throwable(String message) {
        cause = self();
        self().fillInStackTrace();
        detailMessage = message;
    }

    public java_lang_Throwable(Throwable cause) {
        this(cause == null ? null : cause.toString(), cause);
    }

    public java_lang_Throwable(String message, Throwable cause) {
        this(message);
        this.cause = cause;
    }

    protected java_lang_Throwable(String message, Throwable cause, boolean keepsSuppressed, boolean hasTrace) {
        if (hasTrace) {
            self().fillInStackTrace();
        }
        detailMessage = message;
        this.cause = cause;
        dropsSuppressed = !keepsSuppressed;
        dropsTrace = !hasTrace;
    }

    private Throwable self() {
        return (Throwable) (Object) this;
    }

    /** A text that is not HotSpot's may be passed on and printed, but nothing may depend on it. */
    public String getMessage() {
        if (!isReworded || detailMessage == null || Engine.showsOutput()) {
            return detailMessage;
        }
        if (Doubts.coversEveryCaseOf("how the JVM words the message of an exception")) {
            isReworded = false;
            detailMessage = Text.any(Text.anyIn(1, Text.LONGEST - 1));
            return detailMessage;
        }
        int length = detailMessage.length();
        return Engine.isCompetition() ? detailMessage : Text.of(Engine.unreadableBytes(length << 1), length);
    }

    public Throwable fillInStackTrace() {
        if (!dropsTrace && !Engine.isCompetition()) {
            backtrace = Engine.backtrace();
            stackTrace = null;
        }
        return self();
    }

    private StackTraceElement[] getOurStackTrace() {
        if (Engine.isCompetition()) {
            throw Engine.unsupported("reading a stack trace");
        }
        if (stackTrace == null) {
            stackTrace = backtrace == null ? new StackTraceElement[0] : Traces.of(self(), (Object[]) backtrace);
        }
        return stackTrace;
    }

    public void setStackTrace(StackTraceElement[] trace) {
        StackTraceElement[] copy = trace.clone();
        for (int i = 0; i < copy.length; i++) {
            java.util.Objects.requireNonNull(copy[i], "stackTrace[" + i + "]");
        }
        stackTrace = dropsTrace ? null : copy;
    }

    public void printStackTrace(PrintStream stream) {
        if (stream instanceof Console) {
            stream.print(outline("", new Throwable[0], false));
        } else if (summarisesTrace()) {
            stream.print(outline("", new Throwable[0], true));
        } else {
            jdk_printStackTrace(stream);
        }
    }

    private native void jdk_printStackTrace(PrintStream stream);

    public void printStackTrace(PrintWriter writer) {
        if (summarisesTrace()) {
            writer.print(outline("", new Throwable[0], true));
        } else {
            jdk_printStackTrace(writer);
        }
    }

    private native void jdk_printStackTrace(PrintWriter writer);

    private static boolean summarisesTrace() {
        return Engine.summarises() && !Engine.isCompetition();
    }

    /**
     * The printed trace, with any text or none for the frames. What it encloses is part of it, since their
     * {@code toString} may be the program's.
     */
    private String outline(String caption, Throwable[] enclosing, boolean hasFrames) {
        String own = String.valueOf(self());
        boolean isSeen = hasFrames || Engine.showsOutput();
        String text = isSeen ? caption + own + "\n" + (hasFrames ? Text.any(Text.anyIn(0, 1 << 20)) : "") : "";
        Throwable[] chain = new Throwable[enclosing.length + 1];
        for (int i = 0; i < enclosing.length; i++) {
            if (enclosing[i] == self()) {
                return hasFrames ? Text.any(Text.anyIn(0, 1 << 20)) : text;
            }
            chain[i] = enclosing[i];
        }
        chain[enclosing.length] = self();
        for (Throwable suppressed : getSuppressed()) {
            text += ((java_lang_Throwable) (Object) suppressed).outline("\tSuppressed: ", chain, hasFrames);
        }
        Throwable cause = self().getCause();
        return cause == null ? text
                : text + ((java_lang_Throwable) (Object) cause).outline("Caused by: ", chain, hasFrames);
    }

    public final void addSuppressed(Throwable other) {
        if (other == self()) {
            throw new IllegalArgumentException("Self-suppression not permitted", other);
        }
        java.util.Objects.requireNonNull(other, "Cannot suppress a null exception.");
        if (!dropsSuppressed) {
            suppressedExceptions = suppressedExceptions == null ? new ArrayList<>() : suppressedExceptions;
            suppressedExceptions.add(other);
        }
    }

    public final Throwable[] getSuppressed() {
        return suppressedExceptions == null ? new Throwable[0] : suppressedExceptions.toArray(new Throwable[0]);
    }
}

final class java_lang_NullPointerException {
    private String getExtendedNPEMessage() {
        return null;
    }
}

/** No collector runs. In a summary, a reference of the program's own may be cleared at any time. */
final class java_lang_ref_Reference {
    private Object referent;

    public Object get() {
        return read();
    }

    private boolean refersTo0(Object other) {
        return read() == other;
    }

    private Object read() {
        if (Engine.isUsers(Members.callerOutside(java.lang.ref.Reference.class, null))
                && Doubts.coversEveryCaseOf("when the collector clears a weak or soft reference")
                && Engine.anyBoolean()) {
            referent = null;
        }
        return referent;
    }

    private void clear0() {
        referent = null;
    }
}

final class java_util_WeakHashMap {
    private void expungeStaleEntries() {
        if (Engine.isUsers(Members.callerOutside(java.util.Map.class, null))) {
            Engine.narrow("when the collector removes an entry of a WeakHashMap");
        }
    }
}

final class jdk_internal_util_Preconditions {
    /** As the JDK's, without {@code String.format}. */
    private static String outOfBoundsMessage(String kind, List<?> numbers) {
        Object first = numbers.get(0);
        Object second = numbers.get(1);
        String what = kind.equals("checkIndex") ? "Index " + first
                : "Range [" + first + ", " + (kind.equals("checkFromToIndex") ? "" : first + " + ") + second + ")";
        return what + " out of bounds for length " + numbers.get(numbers.size() - 1);
    }
}
