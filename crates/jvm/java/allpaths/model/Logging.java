package allpaths.model;

import java.io.OutputStream;
import java.time.Instant;
import java.util.logging.ErrorManager;
import java.util.logging.Formatter;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;

// The JDK's own logging runs, with its own configuration. These patches keep a message that nobody sees from changing
// the state, so that a loop which logs can still repeat its states.

/** It takes its time and its number only when it is asked for them. */
final class java_util_logging_LogRecord {
    private static long numbered;

    private Level level;
    private String message;
    private long sequenceNumber;
    private boolean hasNumber;
    private int threadID;
    private long longThreadID;
    private Instant instant;
    private boolean needToInferCaller;

    @SuppressWarnings("deprecation")
    public java_util_logging_LogRecord(Level level, String message) {
        this.level = java.util.Objects.requireNonNull(level);
        this.message = message;
        longThreadID = Thread.currentThread().getId();
        threadID = (int) longThreadID;
        needToInferCaller = true;
    }

    /** The wall clock may go back, so a later reading can give all that an earlier one could. */
    public Instant getInstant() {
        if (instant == null) {
            instant = Instant.now();
        }
        return instant;
    }

    public long getMillis() {
        return getInstant().toEpochMilli();
    }

    public long getSequenceNumber() {
        if (!hasNumber && Doubts.coversEveryCaseOf("the sequence number of a log record")) {
            setSequenceNumber(Engine.anyLong() & Long.MAX_VALUE);
        } else if (!hasNumber) {
            setSequenceNumber(numbered++);
        }
        return sequenceNumber;
    }

    public void setSequenceNumber(long number) {
        sequenceNumber = number;
        hasNumber = true;
    }

    /** The caller is the first frame past the logger's own. */
    private void inferCaller() {
        needToInferCaller = false;
        Object[] frames = Engine.backtrace();
        boolean isPastLogger = false;
        for (int at = 0; at < frames.length; at += Traces.STRIDE) {
            Class<?> type = (Class<?>) frames[at];
            isPastLogger |= type == java.util.logging.Logger.class;
            if (isPastLogger && type != null && !isPartOfLogging(type)) {
                ((LogRecord) (Object) this).setSourceClassName(type.getName());
                ((LogRecord) (Object) this).setSourceMethodName((String) frames[at + 1]);
                return;
            }
        }
    }

    private static boolean isPartOfLogging(Class<?> type) {
        return System.Logger.class.isAssignableFrom(type) || !Engine.isUsers(type) && type.getName().contains(".logg");
    }
}

final class java_util_logging_StreamHandler {
    private OutputStream output;
    private boolean doneHeader;

    /** For the console, it does only what the program could notice. */
    public void publish(LogRecord record) {
        StreamHandler handler = (StreamHandler) (Object) this;
        if (!(output instanceof Console console && console.isUnseen())) {
            jdk_publish(record);
        } else if (handler.isLoggable(record)) {
            try {
                format(handler.getFormatter(), record);
                if (!doneHeader) {
                    handler.getFormatter().getHead(handler);
                    doneHeader = true;
                }
            } catch (Exception failure) {
                reportError(null, failure, ErrorManager.FORMAT_FAILURE);
            }
        }
    }

    private native void jdk_publish(LogRecord record);

    protected native void reportError(String message, Exception cause, int code);

    private void format(Formatter formatter, LogRecord record) {
        if (formatter.getClass() != SimpleFormatter.class || record.getClass() != LogRecord.class) {
            formatter.format(record);
            return;
        }
        Object[] parameters = record.getParameters();
        Object[] simplified = parameters == null ? null : simplified(parameters, record.getMessage());
        if (simplified != null || record.getResourceBundle() != null) {
            record.setParameters(record.getResourceBundle() == null ? simplified : parameters);
            try {
                formatter.formatMessage(record);
            } finally {
                record.setParameters(parameters);
            }
        }
        if (record.getThrown() != null) {
            record.getThrown().printStackTrace((Console) output);
        }
    }

    /** The parameters with constants for the texts and numbers. Null if formatting them can run none of the program. */
    private static Object[] simplified(Object[] parameters, String message) {
        Object[] simplified = new Object[parameters.length];
        boolean hasOthers = false;
        for (int i = 0; i < parameters.length; i++) {
            Object given = parameters[i];
            if (given instanceof String || given instanceof Character || given instanceof Boolean) {
                simplified[i] = "";
            } else if (given instanceof Number && Engine.isImmutable(given.getClass())) {
                simplified[i] = 0;
            } else {
                simplified[i] = given;
                hasOthers |= given != null;
            }
        }
        // A number may choose which other parameter is formatted.
        return !hasOthers || message == null ? null : message.contains("choice") ? parameters : simplified;
    }
}

final class java_util_logging_LogManager {
    String getConfigurationFileName() {
        String given = System.getProperty("java.util.logging.config.file");
        return given != null ? given : Engine.javaHome() + "/conf/logging.properties";
    }
}
