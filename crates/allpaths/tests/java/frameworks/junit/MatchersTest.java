import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hamcrest.Matchers.*;

import java.util.List;
import java.util.Map;
import org.hamcrest.MatcherAssert;
import org.junit.jupiter.api.Test;

class MatchersTest {
    @Test
    void passesWithAssertJ() {
        assertThat(1 + 1).isEqualTo(2).isPositive();
        assertThat("text").startsWith("te").hasSize(4);
        assertThat(List.of(1, 2)).containsExactly(1, 2);
        assertThat(Map.of("a", 1)).containsEntry("a", 1);
        assertThatThrownBy(() -> Integer.parseInt("x")).isInstanceOf(NumberFormatException.class);
    }

    @Test
    void failsWithAssertJ() {
        assertThat(1 + 1).isEqualTo(3); // failsWithAssertJ
    }

    @Test
    void failsOnAListWithAssertJ() {
        assertThat(List.of(1, 2)).contains(3); // failsOnAListWithAssertJ
    }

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
