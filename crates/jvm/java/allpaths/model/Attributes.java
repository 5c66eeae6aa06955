package allpaths.model;

import java.lang.reflect.Executable;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads one attribute of a class file (JVMS 4.7). The JDK itself parses annotations and generic signatures. */
final class Attributes {
    /** In the place of a member's number. */
    static final int OF_CLASS = -1;
    static final String ANNOTATIONS = "RuntimeVisibleAnnotations";
    static final String TYPE_ANNOTATIONS = "RuntimeVisibleTypeAnnotations";

    private final Class<?> owner;
    private final byte[] bytes;
    private int at;

    private Attributes(Class<?> owner, int member, String name) {
        this.owner = owner;
        bytes = Engine.attribute(owner, member, name);
    }

    private int number() {
        return (bytes[at++] & 0xFF) << 8 | bytes[at++] & 0xFF;
    }

    private String text() {
        return Engine.constantText(owner, number());
    }

    /** Null for the index 0. */
    private String className() {
        return Engine.constantText(owner, (int) Engine.constantBits(owner, number()));
    }

    private Class<?> type() {
        return Members.find("L" + className() + ";");
    }

    static String signature(Class<?> owner, int member) {
        return Engine.attribute(owner, member, "Signature") == null ? null
                : new Attributes(owner, member, "Signature").text();
    }

    /** For an attribute that is a list of classes. Null if there is none. */
    static Class<?>[] classes(Class<?> owner, int member, String name) {
        Attributes list = new Attributes(owner, member, name);
        if (list.bytes == null) {
            return null;
        }
        Class<?>[] types = new Class<?>[list.number()];
        for (int i = 0; i < types.length; i++) {
            types[i] = list.type();
        }
        return types;
    }

    static Class<?>[] exceptions(Class<?> owner, int member) {
        Class<?>[] declared = classes(owner, member, "Exceptions");
        return declared == null ? new Class<?>[0] : declared;
    }

    static Class<?> nestHost(Class<?> type) {
        Attributes host = new Attributes(type, OF_CLASS, "NestHost");
        return host.bytes == null ? type : host.type();
    }

    static Class<?>[] nestMembers(Class<?> type) {
        List<Class<?>> nest = new ArrayList<>(List.of(nestHost(type)));
        Class<?>[] others = classes(nest.get(0), OF_CLASS, "NestMembers");
        nest.addAll(others == null ? List.of() : Arrays.asList(others));
        return nest.toArray(new Class<?>[0]);
    }

    static Class<?>[] memberClasses(Class<?> type) {
        Attributes table = new Attributes(type, OF_CLASS, "InnerClasses");
        List<Class<?>> members = new ArrayList<>();
        for (int left = table.bytes == null ? 0 : table.number(); left > 0; left--) {
            String inner = table.className();
            if (type.getName().replace('.', '/').equals(table.className())) {
                members.add(Members.find("L" + inner + ";"));
            }
            // The name and the flags.
            table.at += 4;
        }
        return members.toArray(new Class<?>[0]);
    }

    /** The class around a local one, with the name and the descriptor of the method, if it is in one. */
    static Object[] enclosure(Class<?> type) {
        Attributes enclosing = new Attributes(type, OF_CLASS, "EnclosingMethod");
        if (enclosing.bytes == null) {
            return null;
        }
        Class<?> outer = enclosing.type();
        int method = (int) Engine.constantBits(type, enclosing.number());
        String name = Engine.constantText(type, method >>> 16);
        return new Object[] {outer, name, Engine.constantText(type, method & 0xFFFF)};
    }

    static Executable enclosingMethod(Class<?> type) {
        Object[] found = enclosure(type);
        return found == null || found[1] == null ? null
                : Members.declared((Class<?>) found[0], (String) found[1], (String) found[2]);
    }

    static Parameter[] parameters(Executable method) {
        Attributes table = new Attributes(method.getDeclaringClass(), Members.slotOf(method), "MethodParameters");
        if (table.bytes == null) {
            return null;
        }
        Parameter[] parameters = new Parameter[table.bytes[table.at++] & 0xFF];
        for (int i = 0; i < parameters.length; i++) {
            Object parameter = new java_lang_reflect_Parameter(table.text(), table.number(), method, i);
            parameters[i] = (Parameter) parameter;
        }
        return parameters;
    }

    static RecordComponent[] recordComponents(Class<?> type) {
        Attributes table = new Attributes(type, OF_CLASS, "Record");
        RecordComponent[] components = new RecordComponent[table.number()];
        for (int i = 0; i < components.length; i++) {
            components[i] = table.recordComponent();
        }
        return components;
    }

    private RecordComponent recordComponent() {
        var component = (java_lang_reflect_RecordComponent) Engine.allocate(RecordComponent.class);
        component.clazz = owner;
        component.name = text();
        String descriptor = text();
        component.type = Members.find(descriptor);
        component.accessor = (java.lang.reflect.Method) Members.declared(owner, component.name, "()" + descriptor);
        for (int left = number(); left > 0; left--) {
            String name = text();
            int end = (number() << 16 | number()) + at;
            switch (name) {
                case "Signature" -> component.signature = text();
                case ANNOTATIONS -> component.annotations = Arrays.copyOfRange(bytes, at, end);
                case TYPE_ANNOTATIONS -> component.typeAnnotations = Arrays.copyOfRange(bytes, at, end);
                default -> {}
            }
            at = end;
        }
        return (RecordComponent) (Object) component;
    }
}

final class java_lang_reflect_RecordComponent {
    Class<?> clazz;
    String name;
    Class<?> type;
    java.lang.reflect.Method accessor;
    String signature;
    byte[] annotations;
    byte[] typeAnnotations;
}

final class java_lang_reflect_Parameter {
    /** Only declares the JDK's constructor. */
    java_lang_reflect_Parameter(String name, int modifiers, Executable method, int index) {}
}

final class jdk_internal_reflect_ConstantPool {
    Class<?> owner;

    public String getUTF8At(int index) {
        return Engine.constantText(owner, index);
    }

    public int getIntAt(int index) {
        return (int) getLongAt(index);
    }

    public long getLongAt(int index) {
        return Engine.constantBits(owner, index);
    }

    public float getFloatAt(int index) {
        return Float.intBitsToFloat(getIntAt(index));
    }

    public double getDoubleAt(int index) {
        return Double.longBitsToDouble(getLongAt(index));
    }
}
