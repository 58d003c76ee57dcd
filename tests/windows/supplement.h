/* What the suites use of POSIX beyond what the library does. The build includes this before each.
 */
#ifndef TESTS_WINDOWS_SUPPLEMENT_H
#define TESTS_WINDOWS_SUPPLEMENT_H

#define setenv(name, value, overwrites) _putenv_s(name, value)
#define unsetenv(name) _putenv_s(name, "")

#endif
