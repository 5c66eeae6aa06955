package org.sosy_lab.sv_benchmarks;

/**
 * The inputs of a program under verification. Each ranges over its whole type.
 *
 * <p>allpaths ignores the bodies. On a JVM they abort the test that calls them, which JUnit reports as skipped.
 */
public final class Verifier {
    private Verifier() {}

    /** Drops the executions in which the condition is false. */
    public static void assume(boolean condition) {
        throw outsideTheVerifier();
    }

    public static boolean nondetBoolean() {
        throw outsideTheVerifier();
    }

    public static byte nondetByte() {
        throw outsideTheVerifier();
    }

    public static char nondetChar() {
        throw outsideTheVerifier();
    }

    public static short nondetShort() {
        throw outsideTheVerifier();
    }

    public static int nondetInt() {
        throw outsideTheVerifier();
    }

    public static long nondetLong() {
        throw outsideTheVerifier();
    }

    public static float nondetFloat() {
        throw outsideTheVerifier();
    }

    public static double nondetDouble() {
        throw outsideTheVerifier();
    }

    /** Any string, never null. */
    public static String nondetString() {
        throw outsideTheVerifier();
    }

    /** What the factory makes, from inputs of its own. */
    public static <T> T nondetObject(Class<T> type, ObjectFactory<T> factory) {
        return factory.createObject();
    }

    private static RuntimeException outsideTheVerifier() {
        String message = "this code has inputs that only allpaths can give";
        String[] aborts = {"org.junit.AssumptionViolatedException", "org.opentest4j.TestAbortedException"};
        for (String name : aborts) {
            try {
                return (RuntimeException) Class.forName(name).getConstructor(String.class).newInstance(message);
            } catch (ReflectiveOperationException absent) {
                continue;
            }
        }
        return new UnsupportedOperationException(message);
    }
}
