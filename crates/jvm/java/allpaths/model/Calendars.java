package allpaths.model;

import java.text.ParsePosition;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;

/** The date of a symbolic time takes long divisions. It is put off until it is needed, and a summary gives any date. */
final class Calendars {
    /** The years that a reading of the clock can fall in, in any zone. */
    private static final int FIRST_YEAR = 1969;
    private static final int LAST_YEAR = 2262;

    private Calendars() {}

    static boolean summarises(long time, int perSecond) {
        return !Engine.isKnown(time) && Engine.summarises() && time >= 0 & time <= Clock.LAST_SECOND * perSecond;
    }

    static int anyYear() {
        return Text.anyIn(FIRST_YEAR, LAST_YEAR);
    }

    /** The month counts from 1. */
    static int anyDay(int year, int month) {
        int february = Engine.select((year & 3) == 0 & year != 2100 & year != 2200, 29, 28);
        return Text.anyIn(1, Engine.select(month == 2, february, 30 + (month + (month >> 3) & 1)));
    }

    static LocalDate anyDate() {
        int year = anyYear();
        int month = Text.anyIn(1, 12);
        return (LocalDate) (Object) new java_time_LocalDate(year, month, anyDay(year, month));
    }

    static LocalTime anyTime(int nanoseconds) {
        Object time = new java_time_LocalTime(Text.anyIn(0, 23), Text.anyIn(0, 59), Text.anyIn(0, 59), nanoseconds);
        return (LocalTime) time;
    }
}

final class java_time_LocalDate {
    /** Only declares the JDK's constructor. */
    java_time_LocalDate(int year, int month, int day) {}

    public static LocalDate ofInstant(Instant instant, ZoneId zone) {
        boolean summarises = instant != null && zone != null && Calendars.summarises(instant.getEpochSecond(), 1);
        return summarises ? Calendars.anyDate() : jdk_ofInstant(instant, zone);
    }

    private static native LocalDate jdk_ofInstant(Instant instant, ZoneId zone);
}

final class java_time_LocalTime {
    /** Only declares the JDK's constructor. */
    java_time_LocalTime(int hour, int minute, int second, int nanoseconds) {}

    public static LocalTime ofInstant(Instant instant, ZoneId zone) {
        boolean summarises = instant != null && zone != null && Calendars.summarises(instant.getEpochSecond(), 1);
        return summarises ? Calendars.anyTime(instant.getNano()) : jdk_ofInstant(instant, zone);
    }

    private static native LocalTime jdk_ofInstant(Instant instant, ZoneId zone);
}

final class java_time_LocalDateTime {
    public static LocalDateTime ofEpochSecond(long seconds, int nanoseconds, ZoneOffset offset) {
        if (offset != null && Calendars.summarises(seconds, 1) && Engine.isBelow(nanoseconds, 1_000_000_000)) {
            return LocalDateTime.of(Calendars.anyDate(), Calendars.anyTime(nanoseconds));
        }
        return jdk_ofEpochSecond(seconds, nanoseconds, offset);
    }

    private static native LocalDateTime jdk_ofEpochSecond(long seconds, int nanoseconds, ZoneOffset offset);
}

class java_util_Calendar {
    int[] fields;
    long time;
    boolean isTimeSet;
    boolean areFieldsSet;
    boolean areAllFieldsSet;
    TimeZone zone;
    private int firstDayOfWeek;
    private int minimalDaysInFirstWeek;
    /** Not null while the fields of a symbolic time have been put off. They belong to this zone. */
    TimeZone zoneOfPendingFields;

    /** Spares the search for a provider, which reads the fields of the present time. */
    private static Calendar createCalendar(TimeZone zone, Locale locale) {
        boolean isGregorian = !locale.hasExtensions() && !locale.getCountry().equals("TH");
        return isGregorian && zone != null ? new GregorianCalendar(zone, locale) : jdk_createCalendar(zone, locale);
    }

    private static native Calendar jdk_createCalendar(TimeZone zone, Locale locale);

    /** Spares the default locale the loading of its data. */
    private void setWeekCountData(Locale locale) {
        if (locale.equals(Locale.US)) {
            firstDayOfWeek = Calendar.SUNDAY;
            minimalDaysInFirstWeek = 1;
        } else {
            jdk_setWeekCountData(locale);
        }
    }

    private native void jdk_setWeekCountData(Locale locale);

    public void setTimeInMillis(long milliseconds) {
        if (Engine.isKnown(milliseconds) || Engine.classOf(this) != GregorianCalendar.class || zone == null) {
            if (!Engine.isKnown(time)) {
                // The JDK would compare the two times, which splits the path.
                time = 0;
                isTimeSet = false;
            }
            jdk_setTimeInMillis(milliseconds);
            return;
        }
        time = milliseconds;
        isTimeSet = true;
        areFieldsSet = false;
        areAllFieldsSet = false;
        zoneOfPendingFields = zone;
    }

    private native void jdk_setTimeInMillis(long milliseconds);

    protected native void computeFields();

    /** For the methods that take the fields as they find them. */
    private java_util_Calendar withFields() {
        if (zoneOfPendingFields != null && isTimeSet) {
            TimeZone current = zone;
            zone = zoneOfPendingFields;
            computeFields();
            areFieldsSet = zone == current;
            areAllFieldsSet = zone == current;
            zone = current;
        }
        return this;
    }

    public void set(int field, int value) {
        withFields().jdk_set(field, value);
    }

    private native void jdk_set(int field, int value);

    public final void clear(int field) {
        withFields().jdk_clear(field);
    }

    private native void jdk_clear(int field);

    public final boolean isSet(int field) {
        return withFields().jdk_isSet(field);
    }

    private native boolean jdk_isSet(int field);

    public String toString() {
        return withFields().jdk_toString();
    }

    private native String jdk_toString();
}

final class java_util_GregorianCalendar {
    private long gregorianCutover;
    /** The fields are a summary's, and the JDK's own record of the date is stale. */
    private boolean isSummarised;

    private int computeFields(int wanted, int zoneFields) {
        java_util_Calendar calendar = (java_util_Calendar) (Object) this;
        calendar.zoneOfPendingFields = null;
        isSummarised = Engine.classOf(this) == GregorianCalendar.class && zoneFields == 0 && gregorianCutover < 0
                && (Object) calendar.zone instanceof sun_util_calendar_ZoneInfo zone && !zone.isDirty()
                && Calendars.summarises(calendar.time, 1000);
        if (!isSummarised) {
            return jdk_computeFields(wanted, zoneFields);
        }
        int[] fields = calendar.fields;
        fields[Calendar.ERA] = GregorianCalendar.AD;
        fields[Calendar.YEAR] = Calendars.anyYear();
        fields[Calendar.MONTH] = Text.anyIn(0, 11);
        fields[Calendar.WEEK_OF_YEAR] = Text.anyIn(1, 53);
        fields[Calendar.WEEK_OF_MONTH] = Text.anyIn(0, 6);
        fields[Calendar.DAY_OF_MONTH] = Calendars.anyDay(fields[Calendar.YEAR], fields[Calendar.MONTH] + 1);
        fields[Calendar.DAY_OF_YEAR] = Text.anyIn(1, 366);
        fields[Calendar.DAY_OF_WEEK] = Text.anyIn(1, 7);
        fields[Calendar.DAY_OF_WEEK_IN_MONTH] = Text.anyIn(1, 5);
        fields[Calendar.AM_PM] = Text.anyIn(0, 1);
        fields[Calendar.HOUR] = Text.anyIn(0, 11);
        fields[Calendar.HOUR_OF_DAY] = 12 * fields[Calendar.AM_PM] + fields[Calendar.HOUR];
        fields[Calendar.MINUTE] = Text.anyIn(0, 59);
        fields[Calendar.SECOND] = Text.anyIn(0, 59);
        fields[Calendar.MILLISECOND] = Text.anyIn(0, 999);
        fields[Calendar.ZONE_OFFSET] = Engine.anyInt();
        fields[Calendar.DST_OFFSET] = Engine.anyInt();
        return (1 << Calendar.FIELD_COUNT) - 1;
    }

    private native int jdk_computeFields(int wanted, int zoneFields);

    /** A summary cannot go on from here, so the exact models take over. */
    private java_util_GregorianCalendar exact() {
        if (isSummarised) {
            throw Engine.unsupported("arithmetic on the date of a symbolic time");
        }
        return this;
    }

    private long getCurrentFixedDate() {
        return exact().jdk_getCurrentFixedDate();
    }

    private native long jdk_getCurrentFixedDate();

    private GregorianCalendar getNormalizedCalendar() {
        GregorianCalendar normalised = jdk_getNormalizedCalendar();
        ((java_util_GregorianCalendar) (Object) normalised).exact();
        return normalised;
    }

    private native GregorianCalendar jdk_getNormalizedCalendar();

    public void roll(int field, int amount) {
        if (amount != 0 && Engine.isBelow(field, Calendar.ZONE_OFFSET)) {
            complete();
            exact();
        }
        jdk_roll(field, amount);
    }

    private native void jdk_roll(int field, int amount);

    protected native void complete();
}

final class java_util_Date {
    public String toString() {
        boolean summarises = Engine.classOf(this) == Date.class && Calendars.summarises(getTime(), 1000);
        return summarises ? Text.any(Text.anyIn(1, 64)) : jdk_toString();
    }

    private native String jdk_toString();

    public native long getTime();
}

class java_text_DateFormat {
    Calendar calendar;
    java.text.NumberFormat numberFormat;

    public final String format(Date date) {
        if (Engine.classOf(this) == java.text.SimpleDateFormat.class && date != null
                && calendar.getClass() == GregorianCalendar.class && !Engine.isUsers(numberFormat.getClass())
                && Calendars.summarises(date.getTime(), 1000)) {
            calendar.setTime(date);
            return Text.standIn(0, Text.LONGEST - 1);
        }
        return jdk_format(date);
    }

    private native String jdk_format(Date date);
}

/** A year of two digits lies in the century that began 80 years before the format was made. */
final class java_text_SimpleDateFormat {
    private static final long EIGHTY_YEARS = 29_220L * 24 * 60 * 60 * 1000;

    private String pattern;
    private Date defaultCenturyStart;
    private long madeAt;

    private Calendar calendar() {
        return ((java_text_DateFormat) (Object) this).calendar;
    }

    private void initializeDefaultCentury() {
        madeAt = System.currentTimeMillis();
        calendar().setTimeInMillis(madeAt - EIGHTY_YEARS);
    }

    private void findCentury() {
        if (defaultCenturyStart == null) {
            Calendar used = calendar();
            Calendar copy = (Calendar) used.clone();
            copy.setTimeInMillis(madeAt);
            copy.add(Calendar.YEAR, -80);
            ((java_text_DateFormat) (Object) this).calendar = copy;
            parseAmbiguousDatesAsAfter(copy.getTime());
            ((java_text_DateFormat) (Object) this).calendar = used;
        }
    }

    private native void parseAmbiguousDatesAsAfter(Date start);

    public Date get2DigitYearStart() {
        findCentury();
        return (Date) defaultCenturyStart.clone();
    }

    public Date parse(String text, ParsePosition position) {
        int run = 0;
        for (char letter : (pattern + " ").toCharArray()) {
            boolean isYear = letter == 'y' || letter == 'Y';
            if (!isYear && (run == 1 || run == 2) || letter == 'Y') {
                findCentury();
            }
            run = isYear ? run + 1 : 0;
        }
        return jdk_parse(text, position);
    }

    private native Date jdk_parse(String text, ParsePosition position);
}
