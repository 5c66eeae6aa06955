// expect: violation assertion
// A field has the annotations that its class file gives it.
public class Main {
    @Deprecated
    static int old;

    public static void main(String[] args) throws Exception {
        assert !Main.class.getDeclaredField("old").isAnnotationPresent(Deprecated.class);
    }
}
