/* Where a program starts on Windows. It gives main() its words in UTF-8, and streams of bytes. */
#include <io.h>
#include <windows.h>

int main(int argc, char **argv);

static char *narrow(const wchar_t *word)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, word, -1, NULL, 0, NULL, NULL);
    char *text = malloc((size_t)size);
    if (text)
        WideCharToMultiByte(CP_UTF8, 0, word, -1, text, size, NULL, NULL);
    return text;
}

/* The progress line is redrawn with escape sequences, and messages may quote any text. */
static void prepare_console(void)
{
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    if (!GetConsoleMode(console, &mode))
        return;
    SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    SetConsoleOutputCP(CP_UTF8);
}

int wmain(int count, wchar_t **words)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        _setmode(stream, _O_BINARY);
    prepare_console();
    char **narrowed = calloc((size_t)count + 1, sizeof *narrowed);
    for (int i = 0; i < count; i++) {
        if (!narrowed || !(narrowed[i] = narrow(words[i]))) {
            fputs("ERROR: out of memory\n", stderr);
            return EXIT_FAILURE;
        }
    }
    return main(count, narrowed);
}
