package allpaths.model;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Makes the objects that reflect fields and methods, and checks their use as the JDK does. */
final class Members {
    private Members() {}

    /** {@code kind} is {@code Field}, {@code Method} or {@code Constructor}. {@code only} is a name, or null. */
    static List<Member> ofKind(Class<?> type, Class<?> kind, String only) {
        List<Member> members = new ArrayList<>();
        for (int slot = 0; Engine.memberName(type, slot) != null; slot++) {
            String name = Engine.memberName(type, slot);
            if ((only == null || only.equals(name)) && kindOf(type, slot) == kind) {
                members.add((Member) reflect(type, slot));
            }
        }
        return members;
    }

    /** A method or a constructor, or null. Without a descriptor, it is the first of that name. */
    static Executable declared(Class<?> type, String name, String descriptor) {
        for (int slot = 0; Engine.memberName(type, slot) != null; slot++) {
            if (name.equals(Engine.memberName(type, slot)) && kindOf(type, slot) != Field.class
                    && kindOf(type, slot) != null
                    && (descriptor == null || descriptor.equals(Engine.memberDescriptor(type, slot)))) {
                return (Executable) reflect(type, slot);
            }
        }
        return null;
    }

    /** Null for a member that reflection does not show. */
    private static Class<?> kindOf(Class<?> type, int slot) {
        String name = Engine.memberName(type, slot);
        if (name == "<clinit>" || Engine.isAdded(type, slot)) {
            return null;
        }
        boolean isField = Engine.memberDescriptor(type, slot).charAt(0) != '(';
        return isField ? Field.class : name == "<init>" ? Constructor.class : Method.class;
    }

    static int slotOf(Object method) {
        return method instanceof java_lang_reflect_Method it ? it.slot : ((java_lang_reflect_Constructor) method).slot;
    }

    private static Object reflect(Class<?> type, int slot) {
        Class<?> kind = kindOf(type, slot);
        String name = Engine.memberName(type, slot);
        String descriptor = Engine.memberDescriptor(type, slot);
        String signature = Attributes.signature(type, slot);
        byte[] annotations = Engine.attribute(type, slot, Attributes.ANNOTATIONS);
        byte[] parameterAnnotations = Engine.attribute(type, slot, "RuntimeVisibleParameterAnnotations");
        Object member = Engine.allocate(kind);
        int modifiers = Engine.memberModifiers(type, slot);
        if (kind == Field.class) {
            java_lang_reflect_Field field = (java_lang_reflect_Field) member;
            field.clazz = type;
            field.slot = slot;
            field.modifiers = modifiers;
            field.name = name;
            field.type = find(descriptor);
            field.signature = signature;
            field.annotations = annotations;
        } else if (kind == Method.class) {
            java_lang_reflect_Method method = (java_lang_reflect_Method) member;
            method.clazz = type;
            method.slot = slot;
            method.modifiers = modifiers;
            method.name = name;
            method.parameterTypes = parameters(descriptor);
            method.returnType = find(descriptor.substring(descriptor.indexOf(')') + 1));
            method.exceptionTypes = Attributes.exceptions(type, slot);
            method.signature = signature;
            method.annotations = annotations;
            method.parameterAnnotations = parameterAnnotations;
            method.annotationDefault = Engine.attribute(type, slot, "AnnotationDefault");
        } else {
            java_lang_reflect_Constructor constructor = (java_lang_reflect_Constructor) member;
            constructor.clazz = type;
            constructor.slot = slot;
            constructor.modifiers = modifiers;
            constructor.parameterTypes = parameters(descriptor);
            constructor.exceptionTypes = Attributes.exceptions(type, slot);
            constructor.signature = signature;
            constructor.annotations = annotations;
            constructor.parameterAnnotations = parameterAnnotations;
        }
        return member;
    }

    static Class<?> find(String descriptor) {
        Class<?> type = Engine.findClass(descriptor);
        if (type == null) {
            throw Engine.unsupported("reflection on a member whose type " + descriptor + " is missing");
        }
        return type;
    }

    private static Class<?>[] parameters(String descriptor) {
        List<Class<?>> types = new ArrayList<>();
        for (int start = 1, end = 1; descriptor.charAt(start) != ')'; start = ++end) {
            while (descriptor.charAt(end) == '[') {
                end++;
            }
            end = descriptor.charAt(end) == 'L' ? descriptor.indexOf(';', end) : end;
            types.add(find(descriptor.substring(start, end + 1)));
        }
        return types.toArray(new Class<?>[0]);
    }

    /** The public members, with those that are inherited and not overridden. */
    static List<Member> visible(Class<?> type, Class<?> kind, String only) {
        List<Member> members = ofKind(type, kind, only);
        members.removeIf(member -> !Modifier.isPublic(member.getModifiers()));
        if (kind == Constructor.class) {
            return members;
        }
        List<Class<?>> supertypes = new ArrayList<>(Arrays.asList(type.getInterfaces()));
        if (type.getSuperclass() != null) {
            supertypes.add(kind == Field.class ? supertypes.size() : 0, type.getSuperclass());
        }
        for (Class<?> supertype : supertypes) {
            for (Member member : visible(supertype, kind, only)) {
                boolean staysBehind = kind == Method.class && supertype.isInterface() && isStatic(member);
                if (!staysBehind && !isOverridden(member, members)) {
                    members.add(member);
                }
            }
        }
        return members;
    }

    /** HotSpot lists methods in an order that can change from one run to the next. */
    static List<Member> unordered(List<Member> methods) {
        // The JDK only looks the elements of an annotation up by their names.
        boolean isSeen = methods.size() > 1 && !Engine.caller(0).getName().startsWith("sun.reflect.annotation.");
        return isSeen ? Orders.unspecified(methods, "the order in which reflection lists methods and constructors")
                : methods;
    }

    private static boolean isOverridden(Member member, List<Member> by) {
        for (Member other : by) {
            if (other.equals(member) || member instanceof Method method && other.getName() == method.getName()
                    && ((Method) other).getReturnType() == method.getReturnType()
                    && Arrays.equals(((Method) other).getParameterTypes(), method.getParameterTypes())) {
                return true;
            }
        }
        return false;
    }

    static boolean isStatic(Member member) {
        return Modifier.isStatic(member.getModifiers());
    }

    static Field named(Field[] fields, String name) throws NoSuchFieldException {
        for (Field field : fields) {
            if (name.equals(field.getName())) {
                return field;
            }
        }
        throw new NoSuchFieldException(java.util.Objects.requireNonNull(name));
    }

    /** Prefers a method to its bridges. */
    static Executable named(List<Member> methods, String name, Class<?>[] parameters) throws NoSuchMethodException {
        Executable found = null;
        for (Member member : methods) {
            Executable method = (Executable) member;
            boolean matches = name.equals(method.getName())
                    && Arrays.equals(method.getParameterTypes(), parameters == null ? new Class<?>[0] : parameters);
            found = matches && (found == null || found.isSynthetic()) ? method : found;
        }
        if (found == null) {
            throw Faults.reworded(new NoSuchMethodException(name));
        }
        return found;
    }

    static boolean isOpen(Object member) {
        return ((java_lang_reflect_AccessibleObject) member).override;
    }

    private static boolean isPublic(Member member) {
        return Modifier.isPublic(member.getModifiers() & member.getDeclaringClass().getModifiers());
    }

    static void checkAccess(Object reflected, Object receiver) throws IllegalAccessException {
        Member member = (Member) reflected;
        Class<?> owner = member.getDeclaringClass();
        Class<?> target = member instanceof Constructor ? owner : isStatic(member) ? null : receiver.getClass();
        if (!isOpen(member) && !(isPublic(member) && Engine.isUsers(owner))
                && !jdk_internal_reflect_Reflection.verifyMemberAccess(
                        Engine.caller(0), owner, target, member.getModifiers())) {
            throw inaccessible();
        }
        if (target != null && !owner.isAssignableFrom(target)) {
            throw misfit();
        }
    }

    static IllegalArgumentException misfit() {
        return Faults.reworded(new IllegalArgumentException("the arguments do not fit the member"));
    }

    static IllegalAccessException inaccessible() {
        return Faults.reworded(new IllegalAccessException("the member is not accessible"));
    }

    /** The class of the innermost caller, past the JDK's subclasses of {@code family} other than {@code last}. */
    static Class<?> callerOutside(Class<?> family, Class<?> last) {
        for (int skipped = 0; ; skipped++) {
            Class<?> caller = Engine.caller(skipped);
            if (caller == last || Engine.isUsers(caller) || !Engine.isSubtype(caller, family)) {
                return caller;
            }
        }
    }

    static Object call(Class<?> owner, int slot, Class<?>[] parameters, Object receiver, Object[] arguments)
            throws InvocationTargetException {
        if ((arguments == null ? 0 : arguments.length) != parameters.length) {
            throw misfit();
        }
        Object[] converted = new Object[parameters.length];
        for (int i = 0; i < converted.length; i++) {
            converted[i] = convert(arguments[i], parameters[i]);
        }
        Engine.initialise(owner);
        try {
            return Engine.access(owner, slot, receiver, converted);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
    }

    static Class<?> boxOf(Class<?> primitive) {
        return java.lang.reflect.Array.get(Engine.allocateArray(primitive, 1), 0).getClass();
    }

    /** Gives a value the box of a primitive type by widening (JLS 5.1.2), or checks it against a class. */
    static Object convert(Object value, Class<?> type) {
        boolean isOwnBox = type == boolean.class ? value instanceof Boolean
                : type == char.class && value instanceof Character;
        if (type.isPrimitive() ? isOwnBox : value == null || type.isInstance(value)) {
            return value;
        }
        Object number = value instanceof Character unit ? (Object) (int) unit : value;
        List<Class<?>> boxes = List.of(Byte.class, Short.class, Integer.class, Long.class, Float.class, Double.class);
        int from = number == null ? -1 : boxes.indexOf(number.getClass());
        int to = List.of(byte.class, short.class, int.class, long.class, float.class, double.class).indexOf(type);
        if (from < 0 || from > to) {
            throw misfit();
        }
        Number narrow = (Number) number;
        return from == to ? narrow : switch (to) {
            case 1 -> (Object) narrow.shortValue();
            case 2 -> (Object) narrow.intValue();
            case 3 -> (Object) narrow.longValue();
            case 4 -> (Object) narrow.floatValue();
            default -> (Object) narrow.doubleValue();
        };
    }
}
