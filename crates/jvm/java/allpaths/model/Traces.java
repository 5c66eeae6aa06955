package allpaths.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Stack traces. {@code Engine.backtrace} gives four elements for each frame, innermost first: its class, its method's
 * name, its file and its line. The last two are null for a model, where a JVM has other frames. All four are null for
 * what else a JVM would show, such as the callers of an entry that is not {@code main}.
 */
final class Traces {
    static final int STRIDE = 4;

    private Traces() {}

    static boolean isExact(Object[] frames, int at) {
        return frames[at + 3] != null;
    }

    /** For a program that looks at frames which a JVM would show differently. */
    static void doubt(boolean mayCauseFailure) {
        Engine.narrow("the frames of a stack trace that are inside the JVM or outside the entry");
        if (mayCauseFailure) {
            Doubts.guess("a stack trace to lack the frames that are inside the JVM or outside the entry");
        }
    }

    static StackTraceElement[] of(Throwable thrown, Object[] frames) {
        int at = 0;
        while ((frames[at + 1] == "fillInStackTrace" || frames[at + 1] == "<init>")
                && ((Class<?>) frames[at]).isInstance(thrown)) {
            at += STRIDE;
        }
        List<StackTraceElement> trace = new ArrayList<>();
        for (; at < frames.length; at += STRIDE) {
            if (isExact(frames, at)) {
                trace.add(element(frames, at));
            } else {
                // A failed assertion is a failure already, whatever is done to its trace.
                doubt(!(thrown instanceof AssertionError));
            }
        }
        return trace.toArray(new StackTraceElement[0]);
    }

    static StackTraceElement element(Object[] frames, int at) {
        Class<?> type = (Class<?>) frames[at];
        String module = Modules.nameOf(type);
        ClassLoader loader = type.getClassLoader();
        String file = (String) frames[at + 2];
        int line = (Integer) frames[at + 3];
        StackTraceElement element = new StackTraceElement(loader == null ? null : loader.getName(), module,
                module == null ? null : Settings.get("java.version"), type.getName(), (String) frames[at + 1],
                file.endsWith(".class") ? null : file, line == 0 ? -1 : line);
        ((java_lang_StackTraceElement) (Object) element).format = java_lang_StackTraceElement.IS_BRIEF;
        return element;
    }
}

final class java_lang_StackTraceElement {
    /** The text names neither the loader nor the module's version. */
    static final byte IS_BRIEF = 3;

    byte format;
}

final class java_lang_StackWalker {
    private Set<StackWalker.Option> options;

    public Object walk(Function<Stream<StackWalker.StackFrame>, Object> walker) {
        return walker.apply(callers(Engine.backtrace()));
    }

    public void forEach(Consumer<StackWalker.StackFrame> action) {
        callers(Engine.backtrace()).forEach(java.util.Objects.requireNonNull(action));
    }

    public Class<?> getCallerClass() {
        return callers(Engine.backtrace()).skip(1).findFirst()
                .orElseThrow(() -> new IllegalCallerException("no caller frame")).getDeclaringClass();
    }

    /** A doubt arises only if the walk gets as far as a frame that is not exact. */
    private Stream<StackWalker.StackFrame> callers(Object[] frames) {
        if (options.contains(StackWalker.Option.SHOW_HIDDEN_FRAMES)) {
            Traces.doubt(true);
        }
        boolean hasClasses = options.contains(StackWalker.Option.RETAIN_CLASS_REFERENCE);
        return IntStream.range(1, frames.length / Traces.STRIDE).map(index -> index * Traces.STRIDE).filter(at -> {
            if (!Traces.isExact(frames, at)) {
                Traces.doubt(true);
            }
            return Traces.isExact(frames, at);
        }).mapToObj(at -> new WalkedFrame(Traces.element(frames, at), hasClasses ? (Class<?>) frames[at] : null));
    }
}

final class WalkedFrame implements StackWalker.StackFrame {
    private final StackTraceElement element;
    /** Null if the walker does not retain classes. */
    private final Class<?> type;

    WalkedFrame(StackTraceElement element, Class<?> type) {
        this.element = element;
        this.type = type;
    }

    @Override
    public String getClassName() {
        return element.getClassName();
    }

    @Override
    public String getMethodName() {
        return element.getMethodName();
    }

    @Override
    public Class<?> getDeclaringClass() {
        if (type == null) {
            throw Faults.reworded(new UnsupportedOperationException("No access to RETAIN_CLASS_REFERENCE"));
        }
        return type;
    }

    @Override
    public java.lang.invoke.MethodType getMethodType() {
        throw Engine.unsupported("the type of a frame's method");
    }

    @Override
    public String getDescriptor() {
        return getMethodType().descriptorString();
    }

    @Override
    public int getByteCodeIndex() {
        throw Engine.unsupported("the bytecode index of a frame");
    }

    @Override
    public String getFileName() {
        return element.getFileName();
    }

    @Override
    public int getLineNumber() {
        return element.getLineNumber();
    }

    @Override
    public boolean isNativeMethod() {
        return false;
    }

    @Override
    public StackTraceElement toStackTraceElement() {
        return element;
    }

    @Override
    public String toString() {
        return element.toString();
    }
}
