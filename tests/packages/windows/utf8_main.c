/* Gives a program UTF-8 arguments, and leaves the code page as it is in a host such as Unity. */
#include <windows.h>

enum { MOST_WORDS = 8, WORD_BYTES = 1024 };

int utf8_main(int count, char **words);

int wmain(int count, wchar_t **wide_words) {
    static char texts[MOST_WORDS][WORD_BYTES];
    char *words[MOST_WORDS + 1] = {0};
    if (count > MOST_WORDS || GetACP() == CP_UTF8) {
        return 2;
    }
    for (int index = 0; index < count; index++) {
        words[index] = texts[index];
        WideCharToMultiByte(CP_UTF8, 0, wide_words[index], -1, texts[index], WORD_BYTES, NULL,
                            NULL);
    }
    return utf8_main(count, words);
}
