/* syntity.manifest makes UTF-8 the code page, so arguments, variables and paths need no converting.
 */
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <windows.h>

#include "base/common.h"
#include "base/hash.h"

enum { PATH_BYTES = 4096 };

const char cli_separators[] = "/\\";

static UINT console_code_page;
static void (*_Atomic stop_handler)(int);

/** Gives false. */
static bool set_errno(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        errno = ENOENT;
        break;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
        errno = EACCES;
        break;
    case ERROR_DISK_FULL:
        errno = ENOSPC;
        break;
    default:
        errno = EIO;
    }
    return false;
}

/* The console is the shell's too, and outlives the program. */
static void restore_console(void) {
    (void)fflush(stdout);
    (void)SetConsoleOutputCP(console_code_page);
}

static BOOL WINAPI on_console_event(DWORD event) {
    void (*handler)(int) = atomic_exchange(&stop_handler, NULL);
    if (!handler || (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)) {
        (void)SetConsoleOutputCP(console_code_page);
        return FALSE;
    }
    handler(SIGINT);
    return TRUE;
}

void cli_prepare_process(void) {
    (void)_setmode(_fileno(stdin), _isatty(_fileno(stdin)) ? _O_TEXT : _O_BINARY);
    (void)_setmode(_fileno(stdout), _O_BINARY);
    (void)_setmode(_fileno(stderr), _O_BINARY);
    console_code_page = GetConsoleOutputCP();
    if (console_code_page && SetConsoleOutputCP(CP_UTF8)) {
        (void)atexit(restore_console);
    }
    (void)SetConsoleCtrlHandler(on_console_event, TRUE);
    /* Otherwise no wait is shorter than a frame. */
    (void)timeBeginPeriod(1);
}

void cli_on_stop(void (*handler)(int)) {
    stop_handler = handler;
}

bool cli_exists(const char *path) {
    return GetFileAttributesA(path) != INVALID_FILE_ATTRIBUTES;
}

bool cli_make_folder(const char *path) {
    /* The start of \\machine\share names no folder. */
    bool is_machine = strspn(path, cli_separators) == 2 && !strpbrk(path + 2, cli_separators);
    return is_machine || CreateDirectoryA(path, NULL) || GetLastError() == ERROR_ALREADY_EXISTS ||
           set_errno();
}

bool cli_rename(const char *from, const char *to) {
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) || set_errno();
}

bool cli_sync(int descriptor) {
    return _commit(descriptor) == 0;
}

uint64_t cli_stamp_of(const char *path) {
    WIN32_FILE_ATTRIBUTE_DATA facts;
    if (!GetFileAttributesExA(path, GetFileExInfoStandard, &facts)) {
        return 0;
    }
    FILETIME time = facts.ftLastWriteTime;
    return syn_mix(syn_mix((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) +
                   facts.nFileSizeLow);
}

/* tmpfile would use the root of the drive, where few users may write. */
FILE *cli_temporary_file(void) {
    char folder[PATH_BYTES];
    char path[PATH_BYTES];
    if (!GetTempPathA(sizeof folder, folder) || !GetTempFileNameA(folder, "syn", 0, path)) {
        (void)set_errno();
        return NULL;
    }
    return fopen(path, "w+bTD");
}

/** Unlike a shell, this does not look in the current folder. */
static bool find_program(const char *name, char out_path[PATH_BYTES]) {
    const char *folders = getenv("PATH");
    const char *const endings[] = {".exe", ".cmd"};
    for (size_t index = 0; folders && index < SYN_COUNT_OF(endings); index++) {
        DWORD length = SearchPathA(folders, name, endings[index], PATH_BYTES, out_path, NULL);
        if (length > 0 && length < PATH_BYTES) {
            return true;
        }
    }
    return false;
}

static HANDLE handle_of(intptr_t number) {
    return (HANDLE)number; // NOLINT(performance-no-int-to-ptr)
}

/* npm installs programs as .cmd files, which only cmd.exe runs. It does not read the values of
 * variables again, so that way an & or a % in a path stays text. */
int cli_spawn(const char *program, const char *path, FILE *output, cli_process *out_process) {
    char found[PATH_BYTES];
    if (!find_program(program, found) || strchr(path, '"')) {
        return ENOENT;
    }
    char line[] = "cmd.exe /d /v:off /s /c \"\"%SYNTITY_CHILD%\" \"%SYNTITY_CHILD_PATH%\"\"";
    char shell[PATH_BYTES];
    STARTUPINFOA start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                          .hStdOutput = handle_of(_get_osfhandle(_fileno(output))),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION child;
    if (!ExpandEnvironmentStringsA("%SystemRoot%\\System32\\cmd.exe", shell, sizeof shell) ||
        !SetEnvironmentVariableA("SYNTITY_CHILD", found) ||
        !SetEnvironmentVariableA("SYNTITY_CHILD_PATH", path) ||
        !CreateProcessA(shell, line, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child)) {
        (void)set_errno();
        return errno;
    }
    (void)CloseHandle(child.hThread);
    *out_process = (cli_process)child.hProcess;
    return 0;
}

cli_outcome cli_outcome_of(cli_process process, bool wait) {
    HANDLE handle = handle_of(process);
    if (WaitForSingleObject(handle, wait ? INFINITE : 0) == WAIT_TIMEOUT) {
        return CLI_RUNNING;
    }
    DWORD status = 1;
    (void)GetExitCodeProcess(handle, &status);
    (void)CloseHandle(handle);
    return status == 0 ? CLI_SUCCEEDED : CLI_DID_NOT_SUCCEED;
}

void cli_end_process(cli_process process) {
    (void)TerminateProcess(handle_of(process), 1);
    (void)cli_outcome_of(process, true);
}

bool cli_measure_file(FILE *file, int64_t *out_start, uint64_t *out_size) {
    struct _stat64 about;
    int64_t start = _ftelli64(file);
    if (start < 0 || _fstat64(_fileno(file), &about) != 0 ||
        (about.st_mode & _S_IFMT) != _S_IFREG || about.st_size < start) {
        return false;
    }
    *out_start = start;
    *out_size = (uint64_t)(about.st_size - start);
    return true;
}

bool cli_seek(FILE *file, int64_t offset) {
    return _fseeki64(file, offset, SEEK_SET) == 0;
}
