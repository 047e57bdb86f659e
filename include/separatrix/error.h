/* How the library reports failure. It never prints, exits or aborts. */
#ifndef SEPARATRIX_ERROR_H
#define SEPARATRIX_ERROR_H

typedef enum {
    SX_OK = 0,
    SX_ERR_INPUT,  /* a bad argument, setting or file, or an output that must not be replaced */
    SX_ERR_MEMORY, /* more memory than this process may use */
    SX_ERR_SYSTEM, /* a write or another system call failed */
    SX_ERR_UNSUPPORTED, /* this machine or backend cannot run the request */
    SX_ERR_NUMERIC,     /* a score or objective left the finite numbers */
    SX_ERR_TIMEOUT,     /* the context's time limit passed */
    SX_ERR_CANCELLED    /* the context's cancel flag was raised */
} sx_status;

/* Filled only on failure. Every function that takes one also accepts NULL. */
typedef struct {
    sx_status status;
    char message[1024]; /* names the cause and, where there is one, the fix */
} sx_error;

#endif
