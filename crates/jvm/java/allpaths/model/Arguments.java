package allpaths.model;

import java.util.GregorianCalendar;
import java.util.TimeZone;

/** Makes the arguments that no single call of the JDK makes. */
final class Arguments {
    private Arguments() {}

    static boolean[] booleans(byte[] bytes) {
        boolean[] flags = new boolean[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            flags[i] = bytes[i] != 0;
        }
        return flags;
    }

    static GregorianCalendar calendar(TimeZone zone, long time) {
        return (GregorianCalendar) new java.util.Calendar.Builder().setTimeZone(zone).setInstant(time).build();
    }
}

/**
 * Stands for an object of any class. A path that asks about its class, or calls one of its methods, is left out and
 * limits the proof.
 */
final class Anything {
    @Override
    public boolean equals(Object other) {
        throw Engine.leaveOut();
    }

    @Override
    public int hashCode() {
        throw Engine.leaveOut();
    }

    @Override
    public String toString() {
        throw Engine.leaveOut();
    }
}
