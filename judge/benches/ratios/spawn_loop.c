/* The least that any judge could do: spawn_loop PROGRAM FOLDER COUNT */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

int main(int count, char **arguments) {
    if (count != 4) return 2;
    char *command[] = {arguments[1], NULL}, *environment[] = {NULL}, input[4096];
    for (int test = 1; test <= atoi(arguments[3]); test++) {
        snprintf(input, sizeof input, "%s/%d.in", arguments[2], test);
        posix_spawn_file_actions_t files;
        posix_spawn_file_actions_init(&files);
        posix_spawn_file_actions_addopen(&files, 0, input, O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&files, 1, "/dev/null", O_WRONLY, 0);
        pid_t child;
        int status;
        if (posix_spawn(&child, command[0], &files, NULL, command, environment)) return 1;
        if (waitpid(child, &status, 0) < 0 || status) return 1;
        posix_spawn_file_actions_destroy(&files);
    }
    return 0;
}
