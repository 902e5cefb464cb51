/* The build within a Windows version, as kernelVersion and an image's os.version give it. */
#ifndef COMMON_WINDOWS_BUILD_H
#define COMMON_WINDOWS_BUILD_H

#include "common/text.h"

/* The first major.minor.build in the text, such as 10.0.20348; absent if there is none. */
struct text windows_build(struct text text);

#endif
