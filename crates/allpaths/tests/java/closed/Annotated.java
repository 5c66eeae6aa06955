import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

public class Annotated {
    public static void main(String[] args) throws Exception {
        Tag tag = Shelf.class.getAnnotation(Tag.class);
        show(tag.value(), tag.weight(), tag.ratio(), tag.kind(), tag.policy(), Arrays.toString(tag.sizes()));
        show(Rack.class.getAnnotation(Tag.class) == tag, Rack.class.getDeclaredAnnotations().length, tag.annotationType());
        Field items = Shelf.class.getDeclaredField("items");
        show(items.getGenericType(), items.getAnnotation(Tag.class).equals(tag), items.getAnnotations().length);
        Method pick = Shelf.class.getDeclaredMethod("pick", Comparable.class, int.class);
        show(pick, pick.toGenericString(), Arrays.toString(pick.getExceptionTypes()), pick.getParameters()[1].getName());
        show(pick.getParameterAnnotations()[1][0], Arrays.toString(pick.getAnnotationsByType(Note.class)));
        show(Rack.class.getGenericSuperclass(), Arrays.toString(Shelf.class.getTypeParameters()[0].getBounds()));
        show(new ArrayList<Map<String, int[]>>() {}.getClass().getGenericSuperclass(), List.class.getTypeParameters()[0]);
        show(new Object() {}.getClass().getEnclosingMethod().getName(), Shelf.class.getNestHost());
        for (RecordComponent part : Point.class.getRecordComponents()) {
            show(part.getName(), part.getGenericType(), part.getAccessor().invoke(new Point(1, List.of("a"))));
        }
        show(Shape.class.isSealed(), Arrays.toString(Shape.class.getPermittedSubclasses()), Annotated.class.getDeclaredClasses().length);
        proxies();
        try {
            String.class.getDeclaredField("value").setAccessible(true);
        } catch (InaccessibleObjectException closed) {
            show("closed", String.class.getModule(), java.sql.Date.class.getClassLoader().getName());
        }
        try {
            Object.class.getDeclaredMethod("clone").invoke(new int[0]);
        } catch (IllegalAccessException hidden) {
            show("hidden", String.class.getPackage(), Annotated.class.getModule().isNamed());
        }
    }

    static void proxies() {
        InvocationHandler handler = (proxy, method, arguments) -> switch (method.getName()) {
            case "add" -> (Integer) arguments[0] + (Long) arguments[1];
            case "toString" -> "a proxy of " + method.getDeclaringClass();
            case "run" -> throw new java.io.IOException("checked");
            default -> "wrong";
        };
        Adder adder = (Adder) Proxy.newProxyInstance(Adder.class.getClassLoader(), new Class<?>[] {Adder.class}, handler);
        show(adder.add(1, 2), adder, Proxy.isProxyClass(adder.getClass()), Proxy.getInvocationHandler(adder) == handler);
        for (Runnable failing : List.<Runnable>of(adder, adder::size)) {
            try {
                failing.run();
            } catch (RuntimeException failure) {
                show(failure.getClass(), failure.getCause());
            }
        }
    }

    static void show(Object... values) {
        System.out.println(Arrays.toString(values));
    }

    @Inherited
    @Retention(RetentionPolicy.RUNTIME)
    @interface Tag {
        String value();
        long weight() default 1L << 40;
        double ratio() default 0.5;
        Class<?> kind() default int[].class;
        RetentionPolicy policy() default RetentionPolicy.CLASS;
        int[] sizes() default {1, -2};
    }

    @Repeatable(Notes.class)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Note { int value(); }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Notes { Note[] value(); }

    @Tag(value = "shelf", ratio = 2)
    static class Shelf<T extends Comparable<T>> {
        @Tag("items") Map<String, ? extends List<T[]>> items;

        @Note(1) @Note(2)
        T pick(T first, @Note(3) int second) throws java.io.IOException { return first; }
    }

    static class Rack extends Shelf<String> {}

    sealed interface Shape permits Point {}

    record Point(int x, List<String> names) implements Shape {}

    interface Adder extends Runnable {
        long add(int left, long right);
        default int size() { return 0; }
    }
}
