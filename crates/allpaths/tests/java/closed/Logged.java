import java.io.*;
import java.util.*;
import java.util.logging.*;

public class Logged {
    public static void main(String[] args) {
        Logger parent = Logger.getLogger("shop");
        Logger child = Logger.getLogger("shop.cart");
        parent.addHandler(new Handler() {
            public void publish(LogRecord record) {
                String text = new SimpleFormatter().formatMessage(record);
                System.out.println(record.getLevel() + " " + record.getSourceMethodName() + " " + text);
            }

            public void flush() {}

            public void close() {}
        });
        Object loud = new Object() {
            public String toString() {
                System.out.println("formatted");
                return "loud";
            }
        };
        child.log(Level.WARNING, "{0} and {1}", new Object[] {1234, loud});
        child.fine("hidden");
        parent.setLevel(Level.parse("FINE"));
        child.log(Level.FINE, "only for the handler: {0}", loud);
        System.getLogger("shop.cart").log(System.Logger.Level.DEBUG, "through System.Logger");
        System.out.println(child.getParent() == parent && Logger.getLogger("").getHandlers().length == 1);
        traces();
    }

    static void traces() {
        Runnable failing = () -> {
            throw new IllegalStateException("thrown");
        };
        try {
            failing.run();
        } catch (IllegalStateException failure) {
            StringWriter text = new StringWriter();
            failure.printStackTrace(new PrintWriter(text));
            text.toString().lines().limit(4).forEach(System.out::println);
        }
        System.out.println(Thread.currentThread().getStackTrace()[2].getMethodName());
        StackWalker walker = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
        System.out.println(walker.getCallerClass() + " " + walker.walk(frames -> frames.findFirst()).get());
        System.out.println(new Throwable(null, null, false, false) {}.getStackTrace().length);
    }
}
