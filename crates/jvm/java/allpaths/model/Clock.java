package allpaths.model;

import java.time.Instant;

// The time is an input.

final class Clock {
    /** Linux counts time in nanoseconds, and 64 bits of them end in the year 2262. */
    static final long LAST_SECOND = Long.MAX_VALUE / 1_000_000_000;
    /** Sleeps beyond this many in a row are not added up, so that a loop that sleeps can repeat its states. */
    private static final int MOST_SLEEPS = 16;

    private static boolean hasStarted;
    /** The earliest time that the next reading can give. */
    private static long earliest;
    private static int sleeps;

    private Clock() {}

    /** The clock does not go back. Linux starts it at 0, and offsets it by less than 2^62. */
    static long advance() {
        if (sleeps > MOST_SLEEPS) {
            Doubts.guess("less time to pass than the program has slept");
        }
        long now = Engine.inputLong("System.nanoTime()");
        if (Engine.isProbing()) {
            return Engine.anyLong();
        }
        long first = Engine.isCompetition() ? Long.MIN_VALUE / 2 : 0;
        now = Ranges.within(now, Engine.select(hasStarted, Math.max(earliest, first), first), Long.MAX_VALUE / 2);
        hasStarted = true;
        earliest = now;
        sleeps = 0;
        return now;
    }

    static void sleep(long milliseconds) {
        if (hasStarted && !Engine.isCompetition() && sleeps <= MOST_SLEEPS && ++sleeps <= MOST_SLEEPS) {
            long nanoseconds = Math.min(milliseconds, LAST_SECOND * 1000 / 4) * 1_000_000;
            earliest = Math.min(earliest + nanoseconds, Long.MAX_VALUE / 2 + 1);
        }
    }

    /** A reading of the wall clock, in units of which a second has so many. */
    static long wall(long input, int perSecond) {
        long widest = perSecond == 1 ? Long.MAX_VALUE / 1000 - 1 : Long.MAX_VALUE;
        long last = Engine.isCompetition() ? widest : LAST_SECOND * perSecond;
        return Engine.isProbing() ? Engine.anyLong() : Ranges.within(input, 0, last);
    }
}

final class java_time_Clock {
    /** These callers keep only the local date and time. A summary gives any of those, whatever the zone is. */
    public static java.time.Clock systemDefaultZone() {
        String caller = Engine.caller(0).getName();
        boolean isLocal = caller.startsWith("java.time.Local") || caller.startsWith("java.time.Year");
        java.util.TimeZone zone = java.util.TimeZone.getDefault();
        return java.time.Clock.system(isLocal && Engine.summarises() ? java.time.ZoneOffset.UTC : zone.toZoneId());
    }

    static Instant currentInstant() {
        long seconds = Clock.wall(Engine.inputLong("Instant.now().getEpochSecond()"), 1);
        int nanoseconds = Ranges.below(Engine.inputInt("Instant.now().getNano()"), 1_000_000_000);
        return (Instant) (Object) new java_time_Instant(seconds, nanoseconds);
    }
}

final class java_time_Instant {
    /** Only declares the JDK's constructor. */
    java_time_Instant(long seconds, int nanoseconds) {}
}
