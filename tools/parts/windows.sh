# The tools that build and run the Windows files.

need_mingw() {
    need_command gcc-mingw-w64-x86-64-win32 x86_64-w64-mingw32-gcc
    need_command dpkg-dev dpkg-source
    # These two make SQLite's one file of C from its source.
    need_command make make
    need_command tcl tclsh
}

need_wine() {
    need_command wine wine
    need_on_debian wine64
}
