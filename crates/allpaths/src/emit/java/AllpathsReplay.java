// Written by allpaths: runs the program into @TITLE@.
@HEAD@
public final class AllpathsReplay {
    private static final String[] STANDARD_INPUT = {@STANDARD_INPUT@};

    private AllpathsReplay() {}

    @SuppressWarnings({"rawtypes", "unchecked"})
    private static void makeTheCalls() throws Throwable {
@CALLS@
    }

    public static void main(String[] unused) throws Throwable {
        try {
            run();
        } catch (org.sosy_lab.sv_benchmarks.Verifier.Diverged diverged) {
            System.err.println("The replay ends: " + diverged.getMessage() + ".");
        }
    }

    /** Throws what the program throws. */
    static void run() throws Throwable {
        AllpathsReplay.class.getClassLoader().setDefaultAssertionStatus(true);
        org.sosy_lab.sv_benchmarks.Verifier.rewind();
        var bytes = new org.sosy_lab.sv_benchmarks.Verifier.Tape(STANDARD_INPUT);
        var original = System.in;
        System.setIn(new java.io.InputStream() {
            @Override
            public int read() {
                return bytes.hasNext() ? (int) bytes.next() : -1;
            }
        });
        try {
            makeTheCalls();
        } finally {
            System.setIn(original);
        }
    }
@REFLECT@}
