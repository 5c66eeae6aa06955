import static org.hamcrest.Matchers.*;

import java.util.List;
import org.hamcrest.MatcherAssert;
import org.junit.jupiter.api.Test;

class MatchersTest {
    @Test
    void passesWithHamcrest() {
        MatcherAssert.assertThat(2, is(greaterThan(1)));
        MatcherAssert.assertThat("text", containsString("ex"));
        MatcherAssert.assertThat(List.of(1, 2), both(hasItem(2)).and(not(hasItem(3))));
        MatcherAssert.assertThat(List.of(1, 2), hasSize(2));
    }

    @Test
    void failsWithHamcrest() {
        MatcherAssert.assertThat(List.of(1, 2), contains(2, 1)); // failsWithHamcrest
    }
}
