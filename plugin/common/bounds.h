/* The limits on input. docs/limits.md says why each is enough. */
#ifndef COMMON_BOUNDS_H
#define COMMON_BOUNDS_H

enum {
    MAX_DEPTH = 512,
    MAX_NODES = 1000000,
    MAX_ALIAS_VALUES = 1000000,
    MAX_ALIAS_BYTES = 128 << 20,
    DEFAULT_MAX_EXTENDER_BODY = 256 << 20,
    MAX_WEBHOOK_BODY = 8 << 20,
    ORDINARY_EXTENDER_BODY = 256 << 10,
    ORDINARY_WEBHOOK_BODY = 32 << 10,
    MAX_CONNECTIONS = 1024,
    MAX_IDLE_SECONDS = 120,
    MAX_REQUEST_SECONDS = 30,
    MAX_LOG_QUEUE = 1 << 20,
    MAX_WATCH_EVENT = 16 << 20,
};

#endif
