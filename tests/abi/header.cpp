// The header compiles as C++, and its functions link there.
#include "osfilter.h"

int main()
{
    osfilter_options options = { sizeof options };
    osfilter_verdict verdict = 0;
    osfilter_check("{}", 2, "{}", 2, &options, &verdict, nullptr);
    return verdict == OSFILTER_FITS ? 0 : 1;
}
