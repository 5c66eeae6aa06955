//! What the models of the platform allow where it depends on inputs, and what they refuse.

use crate::{Project, SAFE, UNKNOWN, VIOLATION, allpaths, models::check};

#[test]
fn logging_changes_nothing_that_the_program_cannot_notice() {
    let cases = [
        (
            r#"var log = Logger.getLogger("a"); int i = 0;
            while (System.in.read() >= 0) { log.log(Level.INFO, "{0}", n); log.info("at " + n); i = (i + 1) % 3; }
            assert i < 3;"#,
            SAFE,
            "",
        ),
        (
            r#"Logger.getGlobal().log(Level.INFO, "{0} {1}", new Object[] {n, new Loud()});"#,
            VIOLATION,
            "formatted",
        ),
        (r#"Logger.getGlobal().log(Level.FINE, "{0}", new Loud());"#, SAFE, ""),
        (
            r#"System.getLogger("a").log(System.Logger.Level.ERROR, "no", new Exception());"#,
            SAFE,
            "",
        ),
        (
            "var text = new StringWriter(); new Exception().printStackTrace(new PrintWriter(text));",
            SAFE,
            "",
        ),
        ("assert new Exception().getStackTrace().length == 1;", UNKNOWN, "outside the entry"),
    ];
    check(
        &cases,
        r#"static class Loud { public String toString() { throw new Error("formatted"); } }"#,
    );
}

#[test]
fn digests_and_random_numbers_of_any_data() {
    let cases = [
        (
            r#"assert MessageDigest.getInstance("MD5").digest(System.in.readAllBytes()).length == 16;"#,
            SAFE,
            "",
        ),
        (
            r#"assert MessageDigest.getInstance("MD5").digest(new byte[] {(byte) n})[0] >= 0;"#,
            VIOLATION,
            "assertion",
        ),
        (
            "var sum = new java.util.zip.CRC32(); sum.update(System.in.readAllBytes()); assert sum.getValue() >= 0;",
            SAFE,
            "",
        ),
        ("int r = new SecureRandom().nextInt(10); assert r >= 0 && r < 10;", SAFE, ""),
        (
            "byte[] b = new byte[4]; new SecureRandom().nextBytes(b); assert b[3] != 77;",
            VIOLATION,
            "the random bytes",
        ),
        ("long r = ThreadLocalRandom.current().nextLong(3, 9); assert r >= 3 && r < 9;", SAFE, ""),
        ("assert ThreadLocalRandom.current().nextInt(3, 9) != 8;", VIOLATION, "= 8"),
        ("CompletableFuture.supplyAsync(() -> 1).join();", UNKNOWN, "second thread"),
    ];
    check(&cases, "");
}

#[test]
fn the_date_and_the_time_zone_are_inputs() {
    let cases = [
        ("assert TimeZone.getDefault().getRawOffset() == 0;", VIOLATION, "the time zone"),
        ("assert LocalDateTime.now().getHour() < 24 && Year.now().getValue() > 1900;", SAFE, ""),
        ("assert LocalDate.now().getDayOfMonth() > 1;", VIOLATION, "assertion"),
        ("int[] m = new int[12]; m[Calendar.getInstance().get(Calendar.MONTH)]++;", SAFE, ""),
        (
            r#"System.out.println(new SimpleDateFormat("yy-MM").format(new Date()) + new Date());"#,
            SAFE,
            "",
        ),
        (
            r#"var f = new SimpleDateFormat("yyyy-MM-dd"); f.setTimeZone(TimeZone.getTimeZone("UTC"));
            assert f.format(f.parse("2021-02-29")).equals("2021-03-01");"#,
            SAFE,
            "",
        ),
    ];
    check(&cases, "");
}

#[test]
fn files_hold_what_was_written_or_read_before() {
    let cases = [
        (
            r#"try { Path p = Files.createTempFile("a", null); Files.write(p, new byte[] {(byte) n});
            assert Files.readAllBytes(p)[0] == (byte) n; System.out.println("in " + p); } catch (IOException e) {}"#,
            SAFE,
            "",
        ),
        (
            r#"try { Path p = Path.of("a"); byte[] b = Files.readAllBytes(p);
            assert Files.size(p) == b.length; } catch (IOException e) {}"#,
            SAFE,
            "",
        ),
        (
            r#"try { assert !Files.readString(Path.of("a")).equals("ok"); } catch (IOException e) {}"#,
            VIOLATION,
            r#"= "ok""#,
        ),
        (
            r#"String name = System.getenv("F"); if (name == null) return;
            try (var lines = Files.newBufferedReader(Path.of(name))) { while (lines.readLine() != null) {} } catch (IOException e) {}"#,
            SAFE,
            "",
        ),
        (
            r#"try { Files.readAllLines(Path.of("a")); } catch (NoSuchFileException e) {}"#,
            VIOLATION,
            "uncaught",
        ),
        (
            r#"try (var out = new FileOutputStream("a")) { for (int c; (c = System.in.read()) >= 0;) out.write(c); } catch (IOException e) {}"#,
            SAFE,
            "",
        ),
        (
            r#"try (var f = new RandomAccessFile("a", "r")) { assert (int) f.length() >= 0; } catch (IOException e) {}"#,
            VIOLATION,
            "File.length()",
        ),
        (
            r#"try (var f = new RandomAccessFile("a", "r")) { long old = f.length();
            Thread.sleep(1); assert f.length() == old; } catch (IOException e) {}"#,
            VIOLATION,
            "assertion",
        ),
        (
            r#"try (var f = new RandomAccessFile("a", "r")) { if (f.length() > 0) assert f.read() >= 0; } catch (IOException e) {}"#,
            SAFE,
            "",
        ),
        (
            r#"try { assert File.createTempFile("abc", "").getName().length() < 20; } catch (IOException e) {}"#,
            UNKNOWN,
            "the random name of a temporary file",
        ),
        (
            r#"try { Files.list(Path.of(".")); } catch (IOException e) {}"#,
            UNKNOWN,
            "listing a folder",
        ),
        (
            "var r = new InputStreamReader(System.in); int sum = 0;
            for (int i = 0; i < 3; i++) { if (r.read() != 'a' + i) return; } assert false;",
            VIOLATION,
            r#"read() = "abc""#,
        ),
        (
            "byte[] b = new byte[2]; assert System.in.read(b) < 2 || b[0] != 'h' || b[1] != 'i';",
            VIOLATION,
            r#"the bytes read = "hi""#,
        ),
    ];
    check(&cases, "");
}

#[test]
fn something_unsupported_shows_the_calls_that_led_to_it() {
    let source = "class Main {
        static void pack() { new java.util.zip.Deflater(); }
        public static void main(String[] args) { pack(); }
    }";
    let project = Project::new(&[("Main.java", source)]);
    let frames = ["java.util.zip.Deflater.<init> at", "Main.pack at Main.java:2", "Main.main at"];
    project.verify("Main.java", UNKNOWN, &frames);
    project.verify("Main.java --json", UNKNOWN, &[r#""function":"Main.pack""#]);
}

#[test]
fn no_proof_is_tried_once_the_only_path_is_stuck() {
    let source =
        "class Main { static native void f(); public static void main(String[] a) { f(); } }";
    let project = Project::new(&[("Main.java", source)]);
    let output = allpaths().arg("verify").arg(project.path("Main.java")).arg("--trace").output();
    let trace = String::from_utf8(output.unwrap().stderr).unwrap();
    let (_, after) = trace.split_once("plain-search fails").unwrap();
    assert!(!after.contains("fails"), "{trace}");
}

#[test]
fn a_resource_among_the_sources_may_be_missing_from_the_class_path() {
    let source = r#"package shop; class Main {
        public static void main(String[] args) throws Exception {
            assert Main.class.getResourceAsStream("rates.txt").read() == '7';
        }
    }"#;
    let project = Project::new(&[("src/shop/Main.java", source)]);
    project.verify("src", VIOLATION, &["NullPointerException"]);
    project.write("src/shop/rates.txt", "7");
    project.verify("src", UNKNOWN, &["add -cp src"]);
    project.verify("src -cp src", SAFE, &[]);
}

#[test]
fn only_code_that_tests_for_a_class_finds_it_missing() {
    let source = "class Main {
        static void tests() { try { Extra.run(); assert false; } catch (NoClassDefFoundError e) {} }
        static void needs() { Extra.run(); }
    }
    class Extra { static void run() {} }";
    let project = Project::new(&[("Main.java", source)]);
    project.run_tool("javac", "Main.java");
    std::fs::remove_file(project.path("Extra.class")).unwrap();
    project.verify("Main.class --entry Main.tests", SAFE, &[]);
    project.verify("Main.class --entry Main.needs", UNKNOWN, &["the class Extra is missing"]);
}

#[cfg(feature = "junit-tests")]
#[test]
fn slf4j_runs_with_and_without_a_binding() {
    let source = r#"import org.slf4j.*;
    class Main {
        static final Logger LOG = LoggerFactory.getLogger(Main.class);
        public static void main(String[] args) throws Exception {
            for (int read; (read = System.in.read()) >= 0;) {
                LOG.warn("read {}", read, new Exception());
            }
            assert !LOG.isDebugEnabled();
        }
    }"#;
    let project = Project::new(&[("Main.java", source)]);
    let [api, simple] = ["api", "simple"].map(|it| format!("/usr/share/java/slf4j-{it}.jar"));
    project.verify(&format!("Main.java -cp {api}"), SAFE, &[]);
    project.verify(&format!("Main.java -cp {api}:{simple}"), SAFE, &[]);
    project.write("simplelogger.properties", "org.slf4j.simpleLogger.defaultLogLevel=debug");
    project.verify(&format!("Main.java -cp {api}:{simple}:."), VIOLATION, &["assertion"]);
}
