#ifndef CLI_SERVER_STACK_H
#define CLI_SERVER_STACK_H

/* Gives back the pages that earlier calls left on the thread's stack. For a connection's thread
 * that is about to sleep, where they would be a third of the connection's memory. */
void stack_trim(void);

#endif
