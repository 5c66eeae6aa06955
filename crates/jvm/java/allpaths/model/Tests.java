package allpaths.model;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** What a test framework does with the outcome of a test. The frameworks' classes are known only by name. */
final class Tests {
    private static final int SYNTHETIC = 0x1000;

    private static boolean isTimed;

    private Tests() {}

    static void startTimer() {
        Engine.relyOn("a test that ends without sleeping meets its time limit");
        isTimed = true;
    }

    /** The clock of {@code assertTimeout}. */
    static long readTimer() {
        startTimer();
        return 0;
    }

    static void beforeSleep() {
        if (isTimed) {
            Engine.leaveGap("whether a test that sleeps meets its time limit");
        }
    }

    /** A test relies on the files of its project, and the models know nothing of those. */
    static void beforeInputOutput() {
        Doubts.guess("a file or a stream to differ from the one that the test is written for");
    }

    /** A test relies on the present date, and on a machine that does not stall. */
    static void beforeClock() {
        Doubts.guess("a time that the clock may never show while the test runs");
    }

    static void beforeEnvironment() {
        Doubts.guess("an environment variable to differ from the one that the test is written for");
    }

    static void beforeSharedTeardown() {
        Doubts.guess("the other tests of the class not to run");
    }

    static void endTry() {
        Doubts.guess("a series of tries that the framework may never generate");
    }

    static void expectNotFalse(Object result) {
        if (result instanceof Boolean holds && !holds) {
            throw new AssertionError("the property returns false");
        }
    }

    static void missException(Class<?> expected) {
        throw new AssertionError("the test does not throw " + expected.getName());
    }

    /** JUnit 4's rule. {@code thrown} is null if the test has returned. */
    static void applyExpectedException(Object rule, Throwable thrown) throws Throwable {
        boolean isExpecting = (Boolean) call(rule, "isAnyExceptionExpected");
        if (thrown == null) {
            if (isExpecting) {
                call(rule, "failDueToMissingException");
            }
        } else if (!isExpecting || !(Boolean) call(call(call(rule, "matcherBuilder"), "build"), "matches", thrown)) {
            throw thrown;
        }
    }

    /** Runs what a {@code @TestFactory} returns. */
    static void runDynamic(Object nodes) {
        if (is(nodes, "org/junit/jupiter/api/DynamicTest")) {
            try {
                callInterface(call(nodes, "getExecutable"), "org/junit/jupiter/api/function/Executable", "execute");
            } catch (RuntimeException thrown) {
                if (!is(thrown, "org/opentest4j/TestAbortedException")) {
                    throw thrown;
                }
            }
        } else if (is(nodes, "org/junit/jupiter/api/DynamicContainer")) {
            runDynamic(call(nodes, "getChildren"));
        } else {
            for (Iterator<?> each = TestRows.iterator(nodes); each.hasNext(); ) {
                runDynamic(each.next());
            }
        }
    }

    /** The type that a matcher of Hamcrest takes: that of a parameter of the method that the finder names. */
    static Class<?> findExpectedType(Object finder, Class<?> matcher) {
        for (Class<?> type = matcher; type != Object.class; type = Engine.superclass(type)) {
            String found = null;
            for (int member = 0; Engine.memberName(type, member) != null; member++) {
                if (Engine.memberName(type, member).equals(call(finder, "methodName"))
                        && (Engine.memberModifiers(type, member) & SYNTHETIC) == 0) {
                    List<String> parameters = parameters(Engine.memberDescriptor(type, member));
                    if (parameters.size() != (Integer) call(finder, "expectedNumberOfParameters")) {
                        continue;
                    } else if (found != null) {
                        throw Engine.unsupported("a matcher whose type depends on the order of its methods");
                    }
                    found = parameters.get((Integer) call(finder, "typedParameter"));
                }
            }
            if (found != null) {
                return Engine.findClass(found);
            }
        }
        throw Engine.unsupported("a matcher with no method to take its type from");
    }

    private static List<String> parameters(String descriptor) {
        List<String> types = new ArrayList<>();
        for (int start = 1, end = 1; descriptor.charAt(start) != ')'; start = ++end) {
            while (descriptor.charAt(end) == '[') {
                end++;
            }
            end = descriptor.charAt(end) == 'L' ? descriptor.indexOf(';', end) : end;
            types.add(descriptor.substring(start, end + 1));
        }
        return types;
    }

    static boolean is(Object object, String className) {
        Class<?> type = Engine.findClass("L" + className + ";");
        return type != null && type.isInstance(object);
    }

    /** Calls a method, or reads a field, of the object's class or of a superclass. It may be private. */
    static Object call(Object receiver, String name, Object... arguments) {
        for (Class<?> type = receiver.getClass(); type != null; type = Engine.superclass(type)) {
            int member = find(type, name);
            if (member >= 0) {
                return Engine.access(type, member, receiver, arguments);
            }
        }
        throw Engine.unsupported("a version of JUnit without " + name);
    }

    /** Calls the method of an interface that has no parameters. */
    static Object callInterface(Object receiver, String className, String name) {
        Class<?> type = Engine.findClass("L" + className + ";");
        return Engine.access(type, find(type, name), receiver, new Object[0]);
    }

    private static int find(Class<?> type, String name) {
        for (int member = 0; Engine.memberName(type, member) != null; member++) {
            if (Engine.memberName(type, member).equals(name)) {
                return member;
            }
        }
        return -1;
    }
}
