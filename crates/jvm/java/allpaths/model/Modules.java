package allpaths.model;

import java.lang.module.ModuleDescriptor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The program is in the unnamed module, as on a class path. The JDK's modules may all use each other. */
final class Modules {
    static final String BASE = "java.base";

    private static Map<String, Module> named;

    private Modules() {}

    static Module make(String name, ClassLoader loader) {
        java_lang_Module module = (java_lang_Module) Engine.allocate(Module.class);
        module.name = name;
        module.loader = loader;
        return (Module) (Object) module;
    }

    /** A literal, or null for the unnamed module. */
    static String nameOf(Class<?> type) {
        if (type.isArray()) {
            return nameOf(type.getComponentType());
        }
        if (Engine.isUsers(type) || Proxies.isProxy(type)) {
            return null;
        }
        String module = Engine.moduleOf(type);
        return module == null ? BASE : module;
    }

    static Module of(Class<?> type) {
        String name = nameOf(type);
        if (name == null) {
            return Loaders.APP.getUnnamedModule();
        }
        named = named == null ? new HashMap<>() : named;
        if (!named.containsKey(name)) {
            named.put(name, make(name, Loaders.ofModule(name)));
        }
        return named.get(name);
    }
}

final class java_lang_Module {
    String name;
    ClassLoader loader;

    private boolean implIsExportedOrOpen(String packageName, Module other, boolean isOpen) {
        if (name == null) {
            return true;
        }
        if (other.isNamed()) {
            return Engine.moduleLists(name, "packages", packageName);
        }
        return Engine.moduleLists(name, "opens", packageName)
                || !isOpen && Engine.moduleLists(name, "exports", packageName);
    }

    public boolean canRead(Module other) {
        boolean isNamed = other.isNamed();
        requireJdkCaller();
        return isNamed || name == null;
    }

    public boolean canUse(Class<?> service) {
        java.util.Objects.requireNonNull(service);
        requireJdkCaller();
        return true;
    }

    public Module addUses(Class<?> service) {
        canUse(service);
        return (Module) (Object) this;
    }

    private void requireJdkCaller() {
        if (name != null && Engine.isUsers(Engine.caller(0))) {
            throw Engine.unsupported("what the JDK's modules read and use");
        }
    }

    public ModuleDescriptor getDescriptor() {
        if (name != null) {
            throw Engine.unsupported("the descriptor of a module");
        }
        return null;
    }

    public Set<String> getPackages() {
        return name == null ? jdk_getPackages() : getDescriptor().packages();
    }

    private native Set<String> jdk_getPackages();

    public ModuleLayer getLayer() {
        return name == null ? null : ModuleLayer.boot();
    }
}

final class java_lang_ModuleLayer {
    public static ModuleLayer boot() {
        throw Engine.unsupported("the layers of modules");
    }
}

final class jdk_internal_module_ModuleLoaderMap {
    static native Set<String> bootModules();

    static native Set<String> platformModules();
}

final class java_util_ServiceLoader {
    Class<?> service;

    private boolean inExplicitModule(Class<?> type) {
        return type.getModule().isNamed();
    }

    private Method findStaticProviderMethod(Class<?> type) {
        Method method = (Method) Members.declared(type, "provider", null);
        boolean isFactory = method != null && method.getParameterCount() == 0 && Members.isStatic(method);
        if (isFactory) {
            ((java_lang_reflect_AccessibleObject) (Object) method).override = true;
        }
        return isFactory ? method : null;
    }
}

final class java_util_ServiceLoader$ModuleServicesLookupIterator {
    private java_util_ServiceLoader this$0;

    private Iterator<Object> iteratorFor(ClassLoader loader) {
        List<Object> providers = new ArrayList<>();
        Class<?> service = this$0.service;
        for (Object name : Engine.isUsers(service) ? new Object[0] : Engine.providers(service)) {
            Module module = Loaders.find((String) name).getModule();
            if (module.getClassLoader() == loader) {
                providers.add(new jdk_internal_module_ServicesCatalog$ServiceProvider(module, (String) name));
            }
        }
        if (providers.size() > 1 && Engine.isUsers(Members.callerOutside(Iterator.class, null))) {
            Engine.narrow("the order of the JDK's own providers of a service");
        }
        return providers.iterator();
    }
}

final class jdk_internal_module_ServicesCatalog$ServiceProvider {
    /** Only declares the JDK's constructor. */
    jdk_internal_module_ServicesCatalog$ServiceProvider(Module module, String name) {}
}
