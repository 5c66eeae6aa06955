package allpaths.model;

/** What a stub without a replacement does to its arguments and for its result. */
final class Stubs {
    private Stubs() {}

    static void overwrite(Object array, String name) {
        if (array != null) {
            Engine.fillWithInput(name, array);
        }
    }

    static Object constant(int ordinal, Class<?> type) {
        Object[] constants = type.getEnumConstants();
        return constants[Ranges.split(Ranges.below(ordinal, constants.length), 0, constants.length - 1)];
    }
}
