// expect: violation out-of-bounds
// The count is in wide characters.
#include <wchar.h>

int main(void)
{
    wchar_t label[8];
    swprintf(label, sizeof label, L"%ls", L"a long label"); // here
}
