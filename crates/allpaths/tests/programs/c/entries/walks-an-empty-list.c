// expect: violation division-by-zero
// flags: --entry f
struct node { struct node *next; };

int f(struct node *list)
{
    int count = 0;
    for (struct node *at = list; at && count < 2; at = at->next)
        count++;
    return 10 / count; // here
}
