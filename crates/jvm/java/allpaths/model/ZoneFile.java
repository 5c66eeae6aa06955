package allpaths.model;

import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.time.zone.ZoneRules;
import java.util.Map;

/**
 * Finds the rules of one zone in the JDK's {@code tzdb.dat}. The JDK would load all zones, into thousands of objects
 * that every later state then carries.
 *
 * <p>The file has a list of versions, one of names and one of rules, and then for each version pairs of a name's index
 * and its rules' index. A list starts with its length, and so does each of its items.
 */
final class ZoneFile {
    /** The number of the format, and the text "TZDB". */
    private static final int HEADER = 7;

    private final byte[] bytes = Engine.jdkFile("lib/tzdb.dat");
    private final int firstName;
    final int regions;

    ZoneFile() {
        if (bytes == null || bytes[0] != 1 || number(HEADER) != 1) {
            throw Engine.unsupported("this JDK's file of time zones");
        }
        int names = skip(HEADER + 2, 1);
        regions = number(names);
        firstName = names + 2;
    }

    private int number(int at) {
        return (bytes[at] & 0xFF) << 8 | bytes[at + 1] & 0xFF;
    }

    private int skip(int at, int items) {
        for (int i = 0; i < items; i++) {
            at += 2 + number(at);
        }
        return at;
    }

    @SuppressWarnings("deprecation")
    String name(int index) {
        int at = skip(firstName, index);
        return new String(bytes, 0, at + 2, number(at));
    }

    /** Null if the name is not in the file, or is symbolic. */
    static DataInput rulesOf(String name) {
        return Text.isKnown(name) ? new ZoneFile().rules(name) : null;
    }

    private DataInput rules(String name) {
        int index = -1;
        int at = firstName;
        for (int i = 0; i < regions; i++, at = skip(at, 1)) {
            index = index < 0 && spells(at, name) ? i : index;
        }
        int pairs = skip(at + 2, number(at));
        for (int i = 0; index >= 0 && i < number(pairs); i++) {
            if (number(pairs + 2 + 4 * i) == index) {
                int rules = skip(at + 2, number(pairs + 4 + 4 * i));
                return new DataInputStream(new ByteArrayInputStream(bytes, rules + 2, number(rules)));
            }
        }
        return null;
    }

    private boolean spells(int at, String name) {
        int left = number(at) == name.length() ? name.length() : -1;
        while (left > 0 && bytes[at + 1 + left] == name.charAt(left - 1)) {
            left--;
        }
        return left == 0;
    }
}

/** It loads the whole file only for what {@code ZoneFile} cannot answer. */
final class sun_util_calendar_ZoneInfoFile {
    private static boolean isLoaded;

    private static void load(DataInputStream file) {}

    private static native void jdk_load(DataInputStream file) throws IOException;

    private static void loadAll() throws IOException {
        if (!isLoaded) {
            isLoaded = true;
            jdk_load(new DataInputStream(new ByteArrayInputStream(Engine.jdkFile("lib/tzdb.dat"))));
        }
    }

    private static sun_util_calendar_ZoneInfo getZoneInfo0(String name) throws IOException {
        // The JDK has its own meanings for names of three letters.
        boolean isPlain = name.length() != 3 || name.equals("UTC") || name.equals("GMT");
        DataInput rules = isPlain ? ZoneFile.rulesOf(name) : null;
        if (rules != null) {
            return getZoneInfo(rules, name);
        }
        if (isPlain && Text.isKnown(name)) {
            return null;
        }
        loadAll();
        return jdk_getZoneInfo0(name);
    }

    private static native sun_util_calendar_ZoneInfo jdk_getZoneInfo0(String name);

    static native sun_util_calendar_ZoneInfo getZoneInfo(DataInput rules, String name);

    public static String[] getZoneIds() throws IOException {
        loadAll();
        return jdk_getZoneIds();
    }

    private static native String[] jdk_getZoneIds();

    public static Map<String, String> getAliasMap() throws IOException {
        loadAll();
        return jdk_getAliasMap();
    }

    private static native Map<String, String> jdk_getAliasMap();
}

final class java_time_zone_ZoneRulesProvider {
    public static ZoneRules getRules(String name, boolean isForCaching) {
        boolean isReplaced = Settings.properties != null
                && Settings.properties.containsKey("java.time.zone.DefaultZoneRulesProvider");
        DataInput rules = name == null || isReplaced ? null : ZoneFile.rulesOf(name);
        return rules == null ? jdk_getRules(name, isForCaching) : (ZoneRules) java_time_zone_Ser.read(rules);
    }

    private static native ZoneRules jdk_getRules(String name, boolean isForCaching);
}

final class java_time_zone_Ser {
    static native java.io.Serializable read(DataInput in);
}
