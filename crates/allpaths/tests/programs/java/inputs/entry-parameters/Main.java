// expect: violation exception
// flags: --entry Main.Account.pay
public class Main {
    enum Speed { SLOW, FAST }

    record Payee(String name, long number) {}

    static class Account {
        private final int limit;

        Account(int limit) {
            this.limit = limit;
        }

        void pay(Payee payee, Speed speed, Integer amount, short[] fees) {
            boolean isKnown = payee.name().equals("me") && payee.number() == -5;
            if (limit == 9 && isKnown && speed == Speed.FAST && amount == 4 && fees.length == 2 && fees[1] == -1) {
                fees[2]++; // here
            }
        }
    }
}
