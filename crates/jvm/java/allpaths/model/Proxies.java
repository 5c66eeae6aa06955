package allpaths.model;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.UndeclaredThrowableException;

/** Dynamic proxies, which annotations are too. */
final class Proxies {
    private Proxies() {}

    static boolean isProxy(Class<?> type) {
        return Engine.superclass(type) == Proxy.class && !Engine.isUsers(type);
    }

    static Class<?> classFor(ClassLoader loader, Class<?>[] interfaces) {
        String names = " ";
        for (Class<?> type : interfaces) {
            String name = type.getName();
            if (!type.isInterface() || type.isSealed()) {
                throw Faults.reworded(new IllegalArgumentException(name + " cannot be proxied"));
            }
            if (loader == null && type.getClassLoader() != null) {
                throw Faults.reworded(new IllegalArgumentException(name + " is not visible from the class loader"));
            }
            if (names.contains(" " + name + " ")) {
                throw new IllegalArgumentException("repeated interface: " + name);
            }
            names += name + " ";
        }
        return Engine.proxyClass(names);
    }

    /** The body of each method of a proxy. */
    static Object invoke(Object proxy, Object[] arguments, String name, String descriptor) throws Throwable {
        Method method = (Method) Members.declared(Object.class, name, descriptor);
        if (method == null || !java.lang.reflect.Modifier.isPublic(method.getModifiers())) {
            method = inInterfaces(proxy.getClass(), name, descriptor);
        }
        Object result;
        try {
            InvocationHandler handler = ((java_lang_reflect_Proxy) proxy).h;
            result = handler.invoke(proxy, method, arguments.length == 0 ? null : arguments);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable checked) {
            for (Class<?> declared : method.getExceptionTypes()) {
                if (declared.isInstance(checked)) {
                    throw checked;
                }
            }
            throw new UndeclaredThrowableException(checked);
        }
        Class<?> type = method.getReturnType();
        if (type.isPrimitive() && type != void.class && result.getClass() != Members.boxOf(type)) {
            Faults.badCast(result, Members.boxOf(type));
        }
        return result;
    }

    private static Method inInterfaces(Class<?> type, String name, String descriptor) {
        for (Class<?> implemented : type.getInterfaces()) {
            Method method = (Method) Members.declared(implemented, name, descriptor);
            method = method == null || Members.isStatic(method) ? inInterfaces(implemented, name, descriptor) : method;
            if (method != null) {
                return method;
            }
        }
        return null;
    }
}

final class java_lang_reflect_Proxy {
    InvocationHandler h;

    public static Object newProxyInstance(ClassLoader loader, Class<?>[] interfaces, InvocationHandler handler) {
        java.util.Objects.requireNonNull(handler);
        java_lang_reflect_Proxy proxy = (java_lang_reflect_Proxy) Engine.allocate(Proxies.classFor(loader, interfaces));
        proxy.h = handler;
        return proxy;
    }

    public static Class<?> getProxyClass(ClassLoader loader, Class<?>[] interfaces) {
        throw Engine.unsupported("Proxy.getProxyClass");
    }

    public static boolean isProxyClass(Class<?> type) {
        return Proxies.isProxy(type);
    }

    static Object invokeDefault(Object proxy, Method method, Object[] arguments, Class<?> caller) {
        throw Engine.unsupported("InvocationHandler.invokeDefault");
    }
}
