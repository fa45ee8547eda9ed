#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MIB (1L << 20)

/* Ends this process after 30 s, whatever state it is in. */
__attribute__((constructor)) static void bound(void) {
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    struct itimerspec when = {.it_value = {.tv_sec = 30}};
    int timer;
    syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer);
    syscall(SYS_timer_settime, timer, 0, &when, NULL);
}

static int bounded_fork(void) {
    int child = fork();
    if (child == 0) bound();
    return child;
}

static void burn(double seconds) {
    struct timespec used = {0};
    while (used.tv_sec + used.tv_nsec / 1e9 < seconds) {
        for (volatile int i = 0; i < 10000; i++) {}
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    }
}

static void *touch(void *block, long bytes) {
    for (long i = 0; i < bytes; i += 4096) ((volatile char *)block)[i] = 1;
    return block;
}

static char *read_line(void) {
    char *line = calloc(4096, 1);
    fgets(line, 4096, stdin);
    line[strcspn(line, "\n")] = 0;
    return line;
}
#line 1
