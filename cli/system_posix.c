#include "system.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/hash.h"

extern char **environ;

const char cli_separators[] = "/";

void cli_prepare_process(void) {}

void cli_on_stop(void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    (void)sigaction(SIGINT, &action, NULL);
    (void)sigaction(SIGTERM, &action, NULL);
}

bool cli_exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

bool cli_make_folder(const char *path) {
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

bool cli_rename(const char *from, const char *to) {
    return rename(from, to) == 0;
}

bool cli_sync(int descriptor) {
    return fsync(descriptor) == 0;
}

uint64_t cli_stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return 0;
    }
#if defined(__APPLE__)
    struct timespec time = status.st_mtimespec;
#else
    struct timespec time = status.st_mtim;
#endif
    uint64_t stamp = syn_mix((uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec);
    return syn_mix(syn_mix(stamp + status.st_ino) + (uint64_t)status.st_size);
}

FILE *cli_temporary_file(void) {
    return tmpfile();
}

int cli_spawn(const char *program, const char *path, FILE *output, cli_process *out_process) {
    char *const words[] = {(char *)program, (char *)path, NULL};
    posix_spawn_file_actions_t actions;
    pid_t process = 0;
    int error = posix_spawn_file_actions_init(&actions);
    if (error == 0) {
        error = posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
        error = error ? error : posix_spawnp(&process, program, &actions, NULL, words, environ);
        posix_spawn_file_actions_destroy(&actions);
    }
    *out_process = process;
    return error;
}

cli_outcome cli_outcome_of(cli_process process, bool wait) {
    int status = 0;
    pid_t ended = waitpid((pid_t)process, &status, wait ? 0 : WNOHANG);
    if (ended == 0) {
        return CLI_RUNNING;
    }
    return ended > 0 && status == 0 ? CLI_SUCCEEDED : CLI_DID_NOT_SUCCEED;
}

void cli_end_process(cli_process process) {
    (void)kill((pid_t)process, SIGTERM);
    (void)waitpid((pid_t)process, NULL, 0);
}

bool cli_measure_file(FILE *file, int64_t *out_start, uint64_t *out_size) {
    struct stat about;
    off_t start = ftello(file);
    if (start < 0 || fstat(fileno(file), &about) != 0 || !S_ISREG(about.st_mode) ||
        about.st_size < start) {
        return false;
    }
    *out_start = start;
    *out_size = (uint64_t)(about.st_size - start);
    return true;
}

bool cli_seek(FILE *file, int64_t offset) {
    return fseeko(file, (off_t)offset, SEEK_SET) == 0;
}
