package allpaths.model;

import java.util.Date;
import java.util.SimpleTimeZone;
import java.util.TimeZone;

/**
 * The machine's time zone is any that the JDK has rules for. Many programs fetch it and never use it, so the path
 * splits only when its name or its rules are first needed.
 */
final class Zones {
    private static boolean isRead;
    private static int number;
    private static TimeZone chosen;

    private Zones() {}

    static TimeZone unsettled() {
        if (!isRead) {
            number = Engine.inputInt("the time zone (0 is UTC, and from 1 the sorted ZoneId.getAvailableZoneIds())");
            isRead = true;
        }
        var zone = (sun_util_calendar_ZoneInfo) Engine.allocate(sun_util_calendar_ZoneInfo.class);
        zone.isUnsettled = true;
        return (TimeZone) (Object) zone;
    }

    static TimeZone chosen() {
        if (chosen == null) {
            ZoneFile file = new ZoneFile();
            int known = Ranges.split(Ranges.below(number, file.regions + 1), 0, file.regions);
            number = 0;
            chosen = TimeZone.getTimeZone(known == 0 ? "UTC" : file.name(known - 1));
        }
        return chosen;
    }

    /** The JDK sets the property {@code user.timezone} when it first fetches the zone. */
    static String property() {
        return isRead ? chosen().getID() : null;
    }

    static void settle(Object zone) {
        if (zone instanceof sun_util_calendar_ZoneInfo info && info.isUnsettled) {
            info.become((sun_util_calendar_ZoneInfo) (Object) chosen());
        }
    }
}

final class java_util_TimeZone {
    private static TimeZone defaultTimeZone;

    String ID;

    private static TimeZone setDefaultZone() {
        String given = Settings.properties == null ? null : Settings.properties.getProperty("user.timezone");
        defaultTimeZone = given == null || given.isEmpty() ? Zones.unsettled() : TimeZone.getTimeZone(given);
        return defaultTimeZone;
    }

    public String getID() {
        Zones.settle(this);
        return ID;
    }

    public void setID(String name) {
        Zones.settle(this);
        jdk_setID(name);
    }

    private native void jdk_setID(String name);
}

/** Each method that reads the rules settles them first. */
final class sun_util_calendar_ZoneInfo {
    boolean isUnsettled;
    private int rawOffset;
    private int rawOffsetDiff;
    private int checksum;
    private int dstSavings;
    private long[] transitions;
    private int[] offsets;
    private int[] simpleTimeZoneParams;
    private boolean willGMTOffsetChange;

    void become(sun_util_calendar_ZoneInfo other) {
        isUnsettled = false;
        ((java_util_TimeZone) (Object) this).ID = ((java_util_TimeZone) (Object) other).ID;
        rawOffset = other.rawOffset;
        rawOffsetDiff = other.rawOffsetDiff;
        checksum = other.checksum;
        dstSavings = other.dstSavings;
        transitions = other.transitions;
        offsets = other.offsets;
        simpleTimeZoneParams = other.simpleTimeZoneParams;
        willGMTOffsetChange = other.willGMTOffsetChange;
    }

    public native boolean isDirty();

    private sun_util_calendar_ZoneInfo settled() {
        Zones.settle(this);
        return this;
    }

    private int getOffsets(long time, int[] parts, int kind) {
        return settled().jdk_getOffsets(time, parts, kind);
    }

    private native int jdk_getOffsets(long time, int[] parts, int kind);

    public int getOffset(int era, int year, int month, int day, int weekday, int milliseconds) {
        return settled().jdk_getOffset(era, year, month, day, weekday, milliseconds);
    }

    private native int jdk_getOffset(int era, int year, int month, int day, int weekday, int milliseconds);

    public int getRawOffset() {
        return settled().jdk_getRawOffset();
    }

    private native int jdk_getRawOffset();

    public void setRawOffset(int offset) {
        settled().jdk_setRawOffset(offset);
    }

    private native void jdk_setRawOffset(int offset);

    public boolean useDaylightTime() {
        return settled().jdk_useDaylightTime();
    }

    private native boolean jdk_useDaylightTime();

    public boolean observesDaylightTime() {
        return settled().jdk_observesDaylightTime();
    }

    private native boolean jdk_observesDaylightTime();

    public boolean inDaylightTime(Date date) {
        return settled().jdk_inDaylightTime(date);
    }

    private native boolean jdk_inDaylightTime(Date date);

    public int getDSTSavings() {
        return settled().jdk_getDSTSavings();
    }

    private native int jdk_getDSTSavings();

    public SimpleTimeZone getLastRuleInstance() {
        return settled().jdk_getLastRuleInstance();
    }

    private native SimpleTimeZone jdk_getLastRuleInstance();

    public int hashCode() {
        return settled().jdk_hashCode();
    }

    private native int jdk_hashCode();

    public boolean hasSameRules(TimeZone other) {
        Zones.settle(other);
        return settled().jdk_hasSameRules(other);
    }

    private native boolean jdk_hasSameRules(TimeZone other);

    public boolean equals(Object other) {
        return isUnsettled && other instanceof sun_util_calendar_ZoneInfo zone && zone.isUnsettled || jdk_equals(other);
    }

    private native boolean jdk_equals(Object other);
}
