package allpaths.model;

import java.net.URL;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The JVM's three class loaders. A loader of the program's own can delegate to them, but defines no class. */
final class Loaders {
    /** Programs know it as null. */
    static final ClassLoader BOOT = make("BuiltinClassLoader", null, null);
    static final ClassLoader PLATFORM = make("ClassLoaders$PlatformClassLoader", "platform", null);
    static final ClassLoader APP = make("ClassLoaders$AppClassLoader", "app", PLATFORM);

    private Loaders() {}

    private static ClassLoader make(String type, String name, ClassLoader parent) {
        Object loader = Engine.allocate(Engine.findClass("Ljdk/internal/loader/" + type + ";"));
        ((java_lang_ClassLoader) loader).setUp(name, parent);
        return (ClassLoader) loader;
    }

    static ClassLoader of(Class<?> type) {
        String module = Modules.nameOf(type);
        return module == null ? APP : ofModule(module);
    }

    static ClassLoader ofModule(String name) {
        if (name == Modules.BASE || jdk_internal_module_ModuleLoaderMap.bootModules().contains(name)) {
            return null;
        }
        return jdk_internal_module_ModuleLoaderMap.platformModules().contains(name) ? PLATFORM : APP;
    }

    /** By its binary name. Null if there is none. */
    static Class<?> find(String name) {
        return name.contains("/") ? null : Engine.findClass("L" + name.replace('.', '/') + ";");
    }

    /** The same, if one of the three loaders can see it. */
    static Class<?> find(String name, ClassLoader loader) {
        Class<?> type = find(name);
        if (type == null) {
            return null;
        }
        boolean isHidden = loader == null ? of(type) != null : loader == PLATFORM && Engine.isUsers(type);
        return isHidden ? null : type;
    }

    static Class<?> load(String name, ClassLoader loader) throws ClassNotFoundException {
        if (name.startsWith("[")) {
            Class<?> array = name.contains("/") ? null : Engine.findClass(name.replace('.', '/'));
            if (array == null) {
                throw new ClassNotFoundException(name);
            }
            return array;
        }
        Class<?> type = loader == null ? find(name, null) : loader.loadClass(name);
        if (type == null) {
            throw new ClassNotFoundException(name);
        }
        return type;
    }

    static Package packageOf(Class<?> type) {
        ClassLoader owner = type.getClassLoader();
        java_lang_ClassLoader loader = (java_lang_ClassLoader) (Object) (owner == null ? BOOT : owner);
        String name = type.getPackageName();
        boolean hasManifest = Engine.isUsers(type) && !name.isEmpty() && !loader.packages.containsKey(name);
        java.util.jar.Manifest manifest = hasManifest ? Resources.manifestOf(type) : null;
        if (manifest == null) {
            return loader.definePackage(name, type.getModule());
        }
        String[] keys = {"Specification-Title", "Specification-Version", "Specification-Vendor",
            "Implementation-Title", "Implementation-Version", "Implementation-Vendor"};
        java.util.jar.Attributes section = manifest.getAttributes(name.replace('.', '/') + "/");
        String[] values = new String[keys.length];
        for (int i = 0; i < keys.length; i++) {
            String own = section == null ? null : section.getValue(keys[i]);
            values[i] = own != null ? own : manifest.getMainAttributes().getValue(keys[i]);
        }
        return loader.definePackage(name, values[0], values[1], values[2], values[3], values[4], values[5], null);
    }

    static Error noDefinitions() {
        return Engine.unsupported("a class loader that defines classes of its own");
    }
}

class java_lang_ClassLoader {
    private ClassLoader parent;
    private String name;
    private String nameAndId;
    private Module unnamedModule;
    private Object assertionLock;
    ConcurrentHashMap<String, Object> packages;

    protected java_lang_ClassLoader(String name, ClassLoader parent) {
        if (name != null && name.isEmpty()) {
            throw new IllegalArgumentException("name must be non-empty or null");
        }
        setUp(name, parent);
    }

    protected java_lang_ClassLoader(ClassLoader parent) {
        setUp(null, parent);
    }

    protected java_lang_ClassLoader() {
        setUp(null, Loaders.APP);
    }

    final void setUp(String name, ClassLoader parent) {
        this.name = name;
        this.parent = parent;
        nameAndId = "'" + name + "'";
        unnamedModule = Modules.make(null, (ClassLoader) (Object) this);
        assertionLock = this;
        packages = new ConcurrentHashMap<>();
    }

    public static ClassLoader getSystemClassLoader() {
        return Loaders.APP;
    }

    /** As the JDK's, which also reads the clock for its statistics. */
    protected Class<?> loadClass(String name, boolean resolves) throws ClassNotFoundException {
        try {
            if (parent != null) {
                return ((java_lang_ClassLoader) (Object) parent).loadClass(name, false);
            }
            return Loaders.load(name, null);
        } catch (ClassNotFoundException inParent) {
            return findClass(name);
        }
    }

    protected native Class<?> findClass(String name) throws ClassNotFoundException;

    private static Class<?> findBootstrapClass(String name) {
        return Loaders.find(name, null);
    }

    private Class<?> findLoadedClass0(String name) {
        return null;
    }

    Class<?> defineClass(String name, byte[] bytes, int start, int length, ProtectionDomain domain) {
        throw Loaders.noDefinitions();
    }

    Class<?> defineClass(String name, ByteBuffer bytes, ProtectionDomain domain) {
        throw Loaders.noDefinitions();
    }

    native Package definePackage(String name, Module module);

    native Package definePackage(String name, String specificationTitle, String specificationVersion,
            String specificationVendor, String title, String version, String vendor, URL sealBase);

    public final Package getDefinedPackage(String name) {
        Object known = packages.get(name);
        if (known == null) {
            packages();
        }
        return (Package) known;
    }

    Stream<Package> packages() {
        throw Engine.unsupported("which packages a class loader has loaded so far");
    }
}

final class jdk_internal_loader_BuiltinClassLoader {
    private ClassLoader self() {
        return (Object) this == Loaders.BOOT ? null : (ClassLoader) (Object) this;
    }

    protected Class<?> loadClassOrNull(String name, boolean resolves) {
        return Loaders.find(name, self());
    }

    protected Class<?> findClass(String module, String name) {
        return Loaders.find(name, self());
    }

    public URL findResource(String name) {
        List<URL> found = Resources.find(name, self());
        return found.isEmpty() ? null : found.get(0);
    }

    public Enumeration<URL> findResources(String name) {
        return Collections.enumeration(Resources.find(name, self()));
    }

    public URL findResource(String module, String name) {
        return module == null ? findResource(name) : Resources.inModule(module, name);
    }

    public java.io.InputStream findResourceAsStream(String module, String name) throws java.io.IOException {
        if (module != null) {
            return module.equals(Engine.moduleWith(name)) ? Resources.open(Engine.jdkResource(name)) : null;
        }
        URL url = findResource(name);
        return url == null ? null : url.openStream();
    }
}

final class jdk_internal_loader_ClassLoaders {
    static {}

    static jdk_internal_loader_BuiltinClassLoader bootLoader() {
        return (jdk_internal_loader_BuiltinClassLoader) (Object) Loaders.BOOT;
    }

    public static ClassLoader platformClassLoader() {
        return Loaders.PLATFORM;
    }

    public static ClassLoader appClassLoader() {
        return Loaders.APP;
    }
}

final class jdk_internal_loader_BootLoader {
    private static final Module UNNAMED_MODULE = Modules.make(null, null);
    private static final ConcurrentHashMap<?, ?> CLASS_LOADER_VALUE_MAP = new ConcurrentHashMap<>();

    public static Class<?> loadClassOrNull(String name) {
        return Loaders.find(name, null);
    }

    /** Each of the library's native methods has a model, or ends the path that calls it. */
    public static void loadLibrary(String name) {}
}

final class java_net_URLClassLoader {
    protected Class<?> findClass(String name) {
        throw Loaders.noDefinitions();
    }

    public URL findResource(String name) {
        throw Loaders.noDefinitions();
    }

    public Enumeration<URL> findResources(String name) {
        throw Loaders.noDefinitions();
    }
}
