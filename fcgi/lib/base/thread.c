#include "base/thread.h"

#include <signal.h>

#include "base/clock.h"

enum {
    STACK_SIZE = 512 * 1024
};

bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_t detached;
    sigset_t blocked;
    sigset_t before;

    pthread_attr_init(&attributes);
#ifndef TERSE_SANITIZED
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
#endif
    if (!thread)
        pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    sigfillset(&blocked);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGSEGV);

    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    int failure = pthread_create(thread ? thread : &detached, &attributes, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return failure == 0;
}

bool thread_join(pthread_t thread, int64_t deadline)
{
    while (pthread_tryjoin_np(thread, NULL) != 0) {
        if (clock_ticks() >= deadline)
            return false;
        clock_sleep(1);
    }
    return true;
}
