import java.text.*;
import java.time.*;
import java.time.format.*;
import java.util.*;

public class Dates {
    public static void main(String[] args) throws Exception {
        ZonedDateTime gap = LocalDateTime.of(2021, 3, 28, 2, 30).atZone(ZoneId.of("Europe/Paris"));
        System.out.println(gap + " " + gap.withZoneSameInstant(ZoneId.of("Asia/Kathmandu")));
        System.out.println(gap.format(DateTimeFormatter.ofPattern("EEEE d MMMM uuuu", Locale.FRANCE)));
        TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
        Calendar calendar = Calendar.getInstance();
        calendar.clear();
        calendar.set(2020, Calendar.JANUARY, 31, 23, 0);
        calendar.add(Calendar.MONTH, 1);
        System.out.println(calendar.getTime() + " " + calendar.get(Calendar.WEEK_OF_YEAR) + " " + ZoneId.systemDefault());
        SimpleDateFormat format = new SimpleDateFormat("EEE, d MMM yyyy HH:mm Z");
        System.out.println(format.format(new Date(1_600_000_000_000L)));
        System.out.println(format.parse("Sat, 4 Jul 1998 12:08 -0700").getTime());
        System.out.println(String.format(Locale.GERMANY, "%,.2f %tB", 1234.5, calendar));
        System.out.println(NumberFormat.getCurrencyInstance().format(12.5) + MessageFormat.format(" {0} of {1}", 1000, "x"));
    }
}
