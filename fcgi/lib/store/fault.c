#include "store/fault.h"

#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>

static _Thread_local sigjmp_buf *landing;
static void *spare;
static size_t spare_length;

void fault_raise(void)
{
    if (landing)
        siglongjmp(*landing, 1);
}

static void on_bus_error(int number, siginfo_t *info, void *context)
{
    if ((uintptr_t)info->si_addr - (uintptr_t)spare < spare_length &&
        mmap(spare, spare_length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED,
             -1, 0) != MAP_FAILED)
        return;
    /* Restored here, since saving the mask would cost every guard a system call. */
    pthread_sigmask(SIG_SETMASK, &((ucontext_t *)context)->uc_sigmask, NULL);
    fault_raise();
    signal(number, SIG_DFL);
}

void fault_catch(void *mapping, size_t length)
{
    struct sigaction action = { .sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO };

    spare = mapping;
    spare_length = length;
    sigaction(SIGBUS, &action, NULL);
}

int fault_guard(int (*job)(void *), void *context, int on_fault)
{
    sigjmp_buf here;

    if (sigsetjmp(here, 0)) {
        landing = NULL;
        return on_fault;
    }
    landing = &here;
    int result = job(context);
    landing = NULL;
    return result;
}
