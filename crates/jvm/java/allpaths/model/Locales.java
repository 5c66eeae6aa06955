package allpaths.model;

import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.util.Locale;

/** The default locale is en_US. Numbers in English are so common that they are spared loading the locale data. */
final class Locales {
    static boolean isDefaultChanged;

    private Locales() {}

    /** Null for en_US, which spares most programs the class {@code Locale}. */
    static Object changedDefault() {
        return isDefaultChanged ? Locale.getDefault() : null;
    }

    static boolean isEnglish(Locale locale) {
        return locale.equals(Locale.US) || locale.equals(Locale.ROOT) || locale.equals(Locale.ENGLISH)
                || locale.equals(Locale.UK);
    }
}

final class java_util_Locale {
    private static Locale initDefault() {
        return Locale.US;
    }

    private static Locale initDefault(Locale.Category category) {
        return Locale.getDefault();
    }

    public static void setDefault(Locale locale) {
        jdk_setDefault(locale);
        Locales.isDefaultChanged = true;
    }

    private static native void jdk_setDefault(Locale locale);
}

final class java_text_DecimalFormatSymbols {
    private Locale locale;
    private char zeroDigit;
    private char groupingSeparator;
    private char monetaryGroupingSeparator;
    private char decimalSeparator;
    private char monetarySeparator;
    private char patternSeparator;
    private char digit;
    private char exponential;
    private char percent;
    private char perMill;
    private char minusSign;
    private String exponentialSeparator;
    private String percentText;
    private String perMillText;
    private String minusSignText;
    private String infinity;
    private String NaN;

    public static DecimalFormatSymbols getInstance(Locale locale) {
        return new DecimalFormatSymbols(locale);
    }

    private void initialize(Locale locale) {
        if (!Locales.isEnglish(locale)) {
            jdk_initialize(locale);
            return;
        }
        this.locale = locale;
        zeroDigit = '0';
        groupingSeparator = ',';
        monetaryGroupingSeparator = ',';
        decimalSeparator = '.';
        monetarySeparator = '.';
        patternSeparator = ';';
        digit = '#';
        exponential = 'E';
        exponentialSeparator = "E";
        percent = '%';
        percentText = "%";
        perMill = '\u2030';
        perMillText = "\u2030";
        minusSign = '-';
        minusSignText = "-";
        infinity = "\u221E";
        NaN = "NaN";
    }

    private native void jdk_initialize(Locale locale);
}

final class java_text_NumberFormat {
    public static NumberFormat getInstance(Locale locale) {
        return getNumberInstance(locale);
    }

    public static NumberFormat getInstance() {
        return getNumberInstance();
    }

    public static NumberFormat getNumberInstance() {
        return getNumberInstance(Locale.getDefault(Locale.Category.FORMAT));
    }

    public static NumberFormat getNumberInstance(Locale locale) {
        return Locales.isEnglish(locale) ? new DecimalFormat("#,##0.###", new DecimalFormatSymbols(locale))
                : jdk_getNumberInstance(locale);
    }

    private static native NumberFormat jdk_getNumberInstance(Locale locale);
}
