import static org.junit.Assert.*;

import java.util.List;
import org.junit.*;
import org.junit.experimental.theories.Theories;
import org.junit.experimental.theories.Theory;
import org.junit.rules.ExpectedException;
import org.junit.rules.TestName;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

public class VintageTest {
    private static String log;

    @BeforeClass
    public static void open() {
        log = "";
    }

    @Before
    public void a() {
        log += "a";
    }

    @Before
    public void b() {
        log = "b";
    }

    @Test
    public void passesInOrder() {
        assertEquals("ba", log);
    }

    @Test
    public void failsOnStrings() {
        assertEquals("ab", log); // failsOnStrings
    }

    @Test(expected = IllegalArgumentException.class)
    public void passesWithASubclass() {
        Integer.parseInt("x");
    }

    @Test(expected = IllegalArgumentException.class)
    public void failsWithNoException() {
        Integer.parseInt("1"); // failsWithNoException
    }

    @Test(expected = IllegalStateException.class)
    public void failsWithAnotherException() {
        Integer.parseInt("x"); // failsWithAnotherException
    }

    @Test
    public void unknownAfterAnAssumption() {
        Assume.assumeTrue(false);
    }

    @Test
    @Ignore
    public void ignored() {
        fail();
    }

    public static class Expecting {
        @Rule
        @SuppressWarnings("deprecation")
        public ExpectedException thrown = ExpectedException.none();

        @Test
        public void passesByTheRule() {
            thrown.expect(IllegalStateException.class);
            thrown.expectMessage("full");
            throw new IllegalStateException("it is full");
        }

        @Test
        public void failsOnTheMessage() {
            thrown.expectMessage("full");
            throw new IllegalStateException("it is empty"); // failsOnTheMessage
        }

        @Test
        public void failsByReturning() {
            thrown.expect(IllegalStateException.class); // failsByReturning
        }
    }

    @RunWith(Parameterized.class)
    public static class Constructed {
        private final long number;

        public Constructed(long number) {
            this.number = number;
        }

        @Parameterized.Parameters
        public static Object[] numbers() {
            return new Object[] {1, 2};
        }

        @Test
        public void failsOnTheSecondRow() {
            assertEquals(1, number); // failsOnTheSecondRow
        }
    }

    @RunWith(Parameterized.class)
    public static class Injected {
        @Parameterized.Parameter
        public String text;

        @Parameterized.Parameter(1)
        public int length;

        @Parameterized.Parameters
        public static List<Object[]> rows() {
            return List.of(new Object[] {"", 0}, new Object[] {"ab", 2});
        }

        @Test
        public void passesWithFields() {
            assertEquals(length, text.length());
        }
    }

    public static class Old extends junit.framework.TestCase {
        private int number;

        @Override
        protected void setUp() {
            number = 1;
        }

        public void test_passesAsJUnit3() {
            assertEquals(1, number);
        }

        public void test_failsAsJUnit3() {
            assertEquals(2, number); // test_failsAsJUnit3
        }
    }

    public static class Counting {
        private static int count;

        @AfterClass
        public static void check() {
            assertEquals(2, count);
        }

        @Test
        public void unknownAlone() {
            count++;
        }

        @Test
        public void unknownAloneToo() {
            count++;
        }
    }

    public static class Ruled {
        @Rule
        public TestName name = new TestName();

        @Test
        public void unknownRule() {}
    }

    @RunWith(Theories.class)
    public static class Theoretical {
        @Theory
        public void unknownTheory() {}

        @Test
        public void unknownRunner() {}
    }
}
