/* Runs a command as a stricter host would: restrict LETTERS COMMAND...
   u: no user namespaces, l: no Landlock, s: seccomp's listener is taken, c: no cgroups. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LANDLOCK_CREATE_RULESET 444

static long must(long result) {
    if (result < 0) perror("restrict"), exit(99);
    return result;
}

static long deny(int call, int error, int flags) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {4, rules};
    must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
    return must(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program));
}

/* In a mount namespace of its own, so the host's cgroups are not touched. */
static void hide_cgroups(void) {
    int user = geteuid(), group = getegid();
    must(unshare(CLONE_NEWUSER | CLONE_NEWNS));
    must(dprintf(open("/proc/self/setgroups", O_WRONLY | O_CLOEXEC), "deny"));
    must(dprintf(open("/proc/self/uid_map", O_WRONLY | O_CLOEXEC), "1000 %d 1", user));
    must(dprintf(open("/proc/self/gid_map", O_WRONLY | O_CLOEXEC), "1000 %d 1", group));
    must(mount("none", "/sys/fs/cgroup", "tmpfs", MS_RDONLY, ""));
}

int main(int count, char **arguments) {
    if (count < 3) return 99;
    const char *letters = arguments[1];
    if (strchr(letters, 'c')) hide_cgroups();
    if (strchr(letters, 'u')) deny(SYS_unshare, EPERM, 0);
    if (strchr(letters, 'l')) deny(LANDLOCK_CREATE_RULESET, ENOSYS, 0);
    if (strchr(letters, 's')) must(dup(deny(SYS_reboot, EPERM, SECCOMP_FILTER_FLAG_NEW_LISTENER)));
    return must(execv(arguments[2], arguments + 2));
}
