import java.net.URL;
import java.nio.file.*;
import java.util.*;
import java.util.function.Supplier;

public class Loaded {
    public static void main(String[] args) throws Exception {
        ClassLoader loader = Loaded.class.getClassLoader();
        show(loader == Thread.currentThread().getContextClassLoader(), loader.getName(), loader.getParent().getParent());
        for (URL url : Collections.list(loader.getResources("both.txt"))) {
            show(url, new String(url.openStream().readAllBytes()), url.openStream().markSupported());
        }
        show(Files.readString(Path.of(Loaded.class.getResource("/both.txt").toURI())));
        show(loader.getResource("missing"), loader.getResource("../manifest"), loader.getResource("java/lang/Object.class"));
        Properties texts = new Properties();
        texts.load(shop.Greeter.class.getResourceAsStream("texts.properties"));
        ResourceBundle german = ResourceBundle.getBundle("shop.texts", Locale.GERMANY);
        show(texts.get("hello"), german.getString("hello"), german.getString("bye"), german.getLocale());
        for (Supplier<?> provider : ServiceLoader.load(Supplier.class)) {
            show(provider.get());
        }
        show(ServiceLoader.load(Runnable.class).findFirst(), java.util.spi.ToolProvider.findFirst("jar").isPresent());
        ClassLoader own = new ClassLoader(loader) {
            protected Class<?> findClass(String name) {
                return Loaded.class;
            }
        };
        show(own.loadClass("shop.Greeter"), own.loadClass("Unknown"), own.getResource("shop/texts.properties") != null);
        try {
            Class.forName("Loaded", false, null);
        } catch (ClassNotFoundException hidden) {
            show(hidden.getMessage());
        }
    }

    static void show(Object... values) {
        System.out.println(Arrays.toString(values));
    }
}
