import static org.junit.jupiter.api.Assertions.*;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.Extension;

abstract class JupiterBase {
    static String log;

    @BeforeAll
    static void open() {
        log = "";
    }

    @BeforeEach
    void base() {
        log = "base";
    }

    @BeforeEach
    void replaced() {
        fail();
    }

    @Test
    void passesWhenInherited() {
        assertEquals("base a b", log);
    }

    @Test
    void dropped() {
        fail();
    }
}

class JupiterTest extends JupiterBase {
    @Retention(RetentionPolicy.RUNTIME)
    @Test
    @Tag("quick")
    @interface Quick {}

    static class Unknown implements Extension {}

    private static int repetitions;
    private boolean isLeftOpen;

    @Override
    void replaced() {
        fail();
    }

    @Override
    void dropped() {
        fail();
    }

    @BeforeEach
    void b() {
        log += " b";
    }

    @BeforeEach
    void a() {
        log += " a";
    }

    @AfterEach
    void close() {
        assertFalse(isLeftOpen); // failsAfterwards, failsAfterAnAssumption
    }

    @Test
    void failsToCompare() {
        assertEquals(3, 1 + 1); // failsToCompare
    }

    @Quick
    void failsUnderAnotherName() {
        fail("no"); // failsUnderAnotherName
    }

    @Test
    void failsAfterwards() {
        isLeftOpen = true;
    }

    @Test
    void failsAfterAnAssumption() {
        isLeftOpen = true;
        assumeTrue(false);
    }

    @Test
    void unknownSinceItIsAborted() {
        assumeTrue(false);
        fail();
    }

    @Test
    void passesByThrowing() {
        assertThrows(NumberFormatException.class, () -> Integer.parseInt("x"));
    }

    @Test
    void failsToThrow() {
        assertThrows(NumberFormatException.class, () -> Integer.parseInt("1")); // failsToThrow
    }

    @Test
    void failsInAGroup() {
        assertAll(() -> assertTrue(true), () -> assertNull("x")); // failsInAGroup
    }

    @Test
    @Timeout(60)
    void passesInTime() {
        assertEquals(2, assertTimeoutPreemptively(Duration.ofMinutes(1), () -> 2));
    }

    @Test
    @Timeout(60)
    void unknownSinceItSleeps() throws InterruptedException {
        Thread.sleep(1);
    }

    @RepeatedTest(3)
    void failsTheThirdTime() {
        assertTrue(++repetitions < 3); // failsTheThirdTime
    }

    @TestFactory
    Stream<DynamicTest> failsDynamically() {
        return Stream.of(1, 2).map(n -> DynamicTest.dynamicTest("n", () -> assertEquals(1, n))); // failsDynamically
    }

    @Test
    @Disabled
    void disabled() {
        fail();
    }

    @Test
    @ExtendWith(Unknown.class)
    void unknownExtension() {}

    @Test
    void unknownParameter(TestReporter reporter) {}

    @Nested
    class Inner {
        @BeforeEach
        void inner() {
            log += " inner";
        }

        @Test
        void passesInside() {
            assertEquals("base a b inner", log);
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    static class Shared {
        private int count;

        @BeforeAll
        void start() {
            count = 10;
        }

        @RepeatedTest(2)
        void failsAtTheEnd() {
            count++;
        }

        @AfterAll
        void end() {
            assertNotEquals(12, count); // failsAtTheEnd
        }
    }
}
