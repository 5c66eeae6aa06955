// expect: violation uninitialized
// flags: --entry task_context
struct task { int id; void *context; };
void task_init(struct task *t) { t->id = 0; }
void *task_context(const struct task *t) { return t->context; } // here
