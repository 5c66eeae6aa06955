// Written by allpaths: a JUnit 5 test that fails with @TITLE@.
@PACKAGE@
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.sosy_lab.sv_benchmarks.Verifier;

class AllpathsReplayTest {
    @Test
    void survivesTheCounterexample() {
        assertTimeoutPreemptively(Duration.ofSeconds(@SECONDS@), () -> {
            try {
                AllpathsReplay.run();
            } catch (Verifier.Diverged passed) {
                // A repaired program goes on past the failure, and so past the last input.
            }
        });
    }
}
