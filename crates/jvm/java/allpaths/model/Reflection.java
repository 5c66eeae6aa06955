package allpaths.model;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

// Reflection. A class's mirror keeps no members, so that asking for them does not change the state.

final class java_lang_Class {
    private Class<?> self() {
        return (Class<?>) (Object) this;
    }

    static Class<?> getPrimitiveClass(String name) {
        return Engine.findClass(switch (name) {
            case "boolean" -> "Z";
            case "long" -> "J";
            default -> String.valueOf((char) (name.charAt(0) - 'a' + 'A'));
        });
    }

    public static Class<?> forName(String name) throws ClassNotFoundException {
        Class<?> type = name.startsWith("[") ? Loaders.load(name, null) : Loaders.find(name);
        if (type == null) {
            throw new ClassNotFoundException(name);
        }
        Engine.initialise(type);
        return type;
    }

    public static Class<?> forName(String name, boolean initialises, ClassLoader loader) throws ClassNotFoundException {
        Class<?> type = Loaders.load(name, loader);
        if (initialises) {
            Engine.initialise(type);
        }
        return type;
    }

    public String getName() {
        return Engine.className(self());
    }

    public String getSimpleName() {
        if (isArray()) {
            return getComponentType().getSimpleName() + "[]";
        }
        String inner = Engine.innerName(self());
        return inner != null ? inner : getName().substring(getName().lastIndexOf('.') + 1);
    }

    public String getPackageName() {
        if (isArray()) {
            return getComponentType().getPackageName();
        }
        return isPrimitive() ? "java.lang" : getName().substring(0, Math.max(getName().lastIndexOf('.'), 0));
    }

    public boolean isAnonymousClass() {
        return "".equals(Engine.innerName(self()));
    }

    /** A member's name is its outer class's, a dollar sign and its own (JLS 13.1). */
    private Class<?> getDeclaringClass0() {
        String inner = Engine.innerName(self());
        if (inner == null || !getName().endsWith("$" + inner)) {
            return null;
        }
        String outer = getName().substring(0, getName().length() - inner.length() - 1);
        return Engine.findClass("L" + outer.replace('.', '/') + ";");
    }

    private boolean hasEnclosingMethodInfo() {
        return Engine.innerName(self()) != null && getDeclaringClass0() == null;
    }

    private Object[] getEnclosingMethod0() {
        return Attributes.enclosure(self());
    }

    public Method getEnclosingMethod() {
        return Attributes.enclosingMethod(self()) instanceof Method method ? method : null;
    }

    public Constructor<?> getEnclosingConstructor() {
        return Attributes.enclosingMethod(self()) instanceof Constructor<?> constructor ? constructor : null;
    }

    private Class<?>[] getDeclaredClasses0() {
        return Attributes.memberClasses(self());
    }

    private Class<?> getNestHost0() {
        return Attributes.nestHost(self());
    }

    private Class<?>[] getNestMembers0() {
        return Attributes.nestMembers(self());
    }

    private Class<?>[] getPermittedSubclasses0() {
        return Attributes.classes(self(), Attributes.OF_CLASS, "PermittedSubclasses");
    }

    private java.lang.reflect.RecordComponent[] getRecordComponents0() {
        return Attributes.recordComponents(self());
    }

    private String getGenericSignature0() {
        return Attributes.signature(self(), Attributes.OF_CLASS);
    }

    byte[] getRawAnnotations() {
        return Engine.attribute(self(), Attributes.OF_CLASS, Attributes.ANNOTATIONS);
    }

    byte[] getRawTypeAnnotations() {
        return Engine.attribute(self(), Attributes.OF_CLASS, Attributes.TYPE_ANNOTATIONS);
    }

    jdk_internal_reflect_ConstantPool getConstantPool() {
        var pool = (jdk_internal_reflect_ConstantPool) Engine.allocate(jdk_internal_reflect_ConstantPool.class);
        pool.owner = self();
        return pool;
    }

    public Package getPackage() {
        return isArray() || isPrimitive() ? null : Loaders.packageOf(self());
    }

    public boolean desiredAssertionStatus() {
        return Engine.isUsers(self());
    }

    public ClassLoader getClassLoader() {
        return Loaders.of(self());
    }

    ClassLoader getClassLoader0() {
        return getClassLoader();
    }

    public Module getModule() {
        return Modules.of(self());
    }

    public java.security.ProtectionDomain getProtectionDomain() {
        throw Engine.unsupported("the protection domain of a class");
    }

    public int getModifiers() {
        if (!isArray()) {
            return Engine.modifiers(self());
        }
        int access = Modifier.PUBLIC | Modifier.PROTECTED | Modifier.PRIVATE;
        return getComponentType().getModifiers() & access | Modifier.FINAL | Modifier.ABSTRACT;
    }

    public boolean isInterface() {
        return Modifier.isInterface(getModifiers());
    }

    public boolean isArray() {
        return Engine.component(self()) != null;
    }

    public boolean isPrimitive() {
        return Engine.isPrimitive(self());
    }

    public boolean isRecord() {
        return getSuperclass() == Record.class;
    }

    public boolean isHidden() {
        return getName().contains("$$Lambda");
    }

    public boolean isInstance(Object object) {
        return object != null && Engine.isSubtype(Engine.classOf(object), self());
    }

    public boolean isAssignableFrom(Class<?> other) {
        return Engine.isSubtype(other, self());
    }

    public Class<?> getComponentType() {
        return Engine.component(self());
    }

    public Class<?> componentType() {
        return getComponentType();
    }

    public Class<?> getSuperclass() {
        return isInterface() ? null : Engine.superclass(self());
    }

    public Class<?>[] getInterfaces() {
        List<Class<?>> found = new ArrayList<>();
        while (Engine.superinterface(self(), found.size()) != null) {
            found.add(Engine.superinterface(self(), found.size()));
        }
        return found.toArray(new Class<?>[0]);
    }

    private Class<?>[] getInterfaces(boolean isCopied) {
        return getInterfaces();
    }

    Object[] getEnumConstantsShared() {
        return self().isEnum() ? Engine.enumConstants(self()) : null;
    }

    public Field[] getDeclaredFields() {
        return Members.ofKind(self(), Field.class, null).toArray(new Field[0]);
    }

    public Method[] getDeclaredMethods() {
        return Members.unordered(Members.ofKind(self(), Method.class, null)).toArray(new Method[0]);
    }

    public Constructor<?>[] getDeclaredConstructors() {
        return Members.unordered(Members.ofKind(self(), Constructor.class, null)).toArray(new Constructor<?>[0]);
    }

    public Field[] getFields() {
        return Members.visible(self(), Field.class, null).toArray(new Field[0]);
    }

    public Method[] getMethods() {
        return Members.unordered(Members.visible(self(), Method.class, null)).toArray(new Method[0]);
    }

    public Constructor<?>[] getConstructors() {
        return Members.unordered(Members.visible(self(), Constructor.class, null)).toArray(new Constructor<?>[0]);
    }

    public Field getDeclaredField(String name) throws NoSuchFieldException {
        return Members.named(getDeclaredFields(), name);
    }

    public Field getField(String name) throws NoSuchFieldException {
        return Members.named(getFields(), name);
    }

    public Method getDeclaredMethod(String name, Class<?>[] parameters) throws NoSuchMethodException {
        return (Method) Members.named(Members.ofKind(self(), Method.class, name), name, parameters);
    }

    public Method getMethod(String name, Class<?>[] parameters) throws NoSuchMethodException {
        return (Method) Members.named(Members.visible(self(), Method.class, name), name, parameters);
    }

    public Constructor<?> getDeclaredConstructor(Class<?>[] parameters) throws NoSuchMethodException {
        return (Constructor<?>) Members.named(Members.ofKind(self(), Constructor.class, null), getName(), parameters);
    }

    public Constructor<?> getConstructor(Class<?>[] parameters) throws NoSuchMethodException {
        return (Constructor<?>) Members.named(Members.visible(self(), Constructor.class, null), getName(), parameters);
    }

    public Object newInstance() throws Throwable {
        try {
            return getDeclaredConstructor(null).newInstance();
        } catch (NoSuchMethodException missing) {
            throw new InstantiationException(getName()).initCause(missing);
        } catch (InvocationTargetException failure) {
            throw failure.getCause();
        }
    }
}

final class java_lang_reflect_AccessibleObject {
    boolean override;
}

final class java_lang_reflect_Field {
    Class<?> clazz;
    int slot;
    String name;
    Class<?> type;
    int modifiers;
    String signature;
    byte[] annotations;

    public Object get(Object receiver) throws IllegalAccessException {
        Members.checkAccess(this, receiver);
        return Engine.access(clazz, slot, receiver, new Object[0]);
    }

    public void set(Object receiver, Object value) throws IllegalAccessException {
        Members.checkAccess(this, receiver);
        boolean isLocked = Modifier.isStatic(modifiers) || clazz.isRecord() || !Members.isOpen(this);
        if (Modifier.isFinal(modifiers) && isLocked) {
            throw Members.inaccessible();
        }
        Engine.access(clazz, slot, receiver, new Object[] {Members.convert(value, type)});
    }

    public boolean getBoolean(Object receiver) throws IllegalAccessException {
        return (Boolean) getPrimitive(receiver, boolean.class);
    }

    public int getInt(Object receiver) throws IllegalAccessException {
        return (Integer) getPrimitive(receiver, int.class);
    }

    public long getLong(Object receiver) throws IllegalAccessException {
        return (Long) getPrimitive(receiver, long.class);
    }

    public double getDouble(Object receiver) throws IllegalAccessException {
        return (Double) getPrimitive(receiver, double.class);
    }

    public void setBoolean(Object receiver, boolean value) throws IllegalAccessException {
        set(receiver, type.isPrimitive() ? value : illegal());
    }

    public void setInt(Object receiver, int value) throws IllegalAccessException {
        set(receiver, type.isPrimitive() ? value : illegal());
    }

    public void setLong(Object receiver, long value) throws IllegalAccessException {
        set(receiver, type.isPrimitive() ? value : illegal());
    }

    public void setDouble(Object receiver, double value) throws IllegalAccessException {
        set(receiver, type.isPrimitive() ? value : illegal());
    }

    public byte getByte(Object receiver) throws IllegalAccessException {
        return (Byte) getPrimitive(receiver, byte.class);
    }

    public void setByte(Object receiver, byte value) throws IllegalAccessException {
        set(receiver, type.isPrimitive() ? value : illegal());
    }

    public char getChar(Object receiver) throws IllegalAccessException {
        return (Character) getPrimitive(receiver, char.class);
    }

    public void setChar(Object receiver, char value) throws IllegalAccessException {
        set(receiver, type.isPrimitive() ? value : illegal());
    }

    public short getShort(Object receiver) throws IllegalAccessException {
        return (Short) getPrimitive(receiver, short.class);
    }

    public void setShort(Object receiver, short value) throws IllegalAccessException {
        set(receiver, type.isPrimitive() ? value : illegal());
    }

    public float getFloat(Object receiver) throws IllegalAccessException {
        return (Float) getPrimitive(receiver, float.class);
    }

    public void setFloat(Object receiver, float value) throws IllegalAccessException {
        set(receiver, type.isPrimitive() ? value : illegal());
    }

    private Object getPrimitive(Object receiver, Class<?> wanted) throws IllegalAccessException {
        return type.isPrimitive() ? Members.convert(get(receiver), wanted) : illegal();
    }

    private static Object illegal() {
        throw Members.misfit();
    }

    private byte[] getTypeAnnotationBytes0() {
        return Engine.attribute(clazz, slot, Attributes.TYPE_ANNOTATIONS);
    }
}

final class java_lang_reflect_Method {
    Class<?> clazz;
    int slot;
    String name;
    Class<?> returnType;
    Class<?>[] parameterTypes;
    Class<?>[] exceptionTypes;
    int modifiers;
    String signature;
    byte[] annotations;
    byte[] parameterAnnotations;
    byte[] annotationDefault;

    public Object invoke(Object receiver, Object[] arguments) throws ReflectiveOperationException {
        Members.checkAccess(this, receiver);
        return Members.call(clazz, slot, parameterTypes, receiver, arguments);
    }
}

final class java_lang_reflect_Constructor {
    Class<?> clazz;
    int slot;
    Class<?>[] parameterTypes;
    Class<?>[] exceptionTypes;
    int modifiers;
    String signature;
    byte[] annotations;
    byte[] parameterAnnotations;

    public Object newInstance(Object[] arguments) throws ReflectiveOperationException {
        Members.checkAccess(this, null);
        if (clazz.isEnum()) {
            throw new IllegalArgumentException("Cannot reflectively create enum objects");
        }
        if (Modifier.isAbstract(clazz.getModifiers())) {
            throw new InstantiationException();
        }
        return Members.call(clazz, slot, parameterTypes, null, arguments);
    }
}

final class java_lang_reflect_Executable {
    private java.lang.reflect.Parameter[] getParameters0() {
        return Attributes.parameters((Executable) (Object) this);
    }

    byte[] getTypeAnnotationBytes0() {
        Executable method = (Executable) (Object) this;
        return Engine.attribute(method.getDeclaringClass(), Members.slotOf(method), Attributes.TYPE_ANNOTATIONS);
    }
}

final class jdk_internal_reflect_Reflection {
    public static Class<?> getCallerClass() {
        return Engine.caller(1);
    }

    public static int getClassAccessFlags(Class<?> type) {
        int modifiers = type.getModifiers();
        return Modifier.isProtected(modifiers) ? modifiers | Modifier.PUBLIC : modifiers;
    }

    public static boolean areNestMates(Class<?> type, Class<?> other) {
        return type.getNestHost() == other.getNestHost();
    }

    public static void registerFieldsToFilter(Class<?> type, java.util.Set<String> names) {}

    public static void registerMethodsToFilter(Class<?> type, java.util.Set<String> names) {}

    static native boolean verifyMemberAccess(Class<?> caller, Class<?> owner, Class<?> target, int modifiers);
}
