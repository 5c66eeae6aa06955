// expect: violation uninitialized
// flags: --entry timer_is_due
struct timer { int period, left; };
void timer_init(struct timer *t, int period) { t->period = period; }
void timer_start(struct timer *t) { t->left = t->period; }
int timer_is_due(const struct timer *t)
{
    if (t->left == 0) return 1; // here
    return 0;
}
