// Written by allpaths: a JUnit 5 test that fails with @TITLE@.
@HEAD@
class AllpathsReplayTest {
    @org.junit.jupiter.api.Test
    @SuppressWarnings({"rawtypes", "unchecked"})
    void survivesTheCounterexample() throws Throwable {
@CALLS@
    }
}
