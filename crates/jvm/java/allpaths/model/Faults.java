package allpaths.model;

/** Throws what the virtual machine throws when an instruction cannot complete. */
final class Faults {
    private Faults() {}

    /** Marks an exception whose message is not word for word HotSpot's. */
    static <T extends Throwable> T reworded(T exception) {
        ((java_lang_Throwable) (Object) exception).isReworded = true;
        return exception;
    }

    static void nullPointer() {
        throw reworded(new NullPointerException("the reference is null"));
    }

    static void stackOverflow() {
        throw new StackOverflowError();
    }

    static void divisionByZero() {
        throw new ArithmeticException("/ by zero");
    }

    static void badIndex(int index, int length) {
        throw new ArrayIndexOutOfBoundsException("Index " + index + " out of bounds for length " + length);
    }

    static void negativeSize(int length) {
        throw new NegativeArraySizeException(Integer.toString(length));
    }

    static void hugeSize() {
        throw new OutOfMemoryError("Requested array size exceeds VM limit");
    }

    static void missingClass(String name) {
        throw (Error) new NoClassDefFoundError(name).initCause(new ClassNotFoundException(name.replace('/', '.')));
    }

    static void badStore(Object value) {
        throw new ArrayStoreException(Engine.className(value.getClass()));
    }

    static void badCast(Object value, Class<?> type) {
        String from = Engine.className(value.getClass());
        throw reworded(new ClassCastException("class " + from + " cannot be cast to class " + Engine.className(type)));
    }
}
