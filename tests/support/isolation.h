/* Keeps a test from real registries, and from the developer's logins and image cache.
 * tests/e2e/rig/isolation.py does the same for Python. */
#ifndef SUPPORT_ISOLATION_H
#define SUPPORT_ISOLATION_H

/* Runs before main() in every test and fuzz target. Call it again after clearenv(). */
void isolate_environment(void);

#endif
