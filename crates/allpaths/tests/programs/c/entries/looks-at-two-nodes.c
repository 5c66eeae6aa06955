// expect: safe
// flags: --entry second
struct node { struct node *next; int value; };

int second(const struct node *list) { return list->next ? list->next->value : 0; }
