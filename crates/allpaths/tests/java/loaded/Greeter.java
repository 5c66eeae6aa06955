package shop;

public class Greeter implements java.util.function.Supplier<String> {
    public String get() {
        return "version " + getClass().getPackage().getImplementationVersion();
    }
}
