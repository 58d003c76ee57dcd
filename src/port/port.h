/* What differs between systems. The rest of the code is written to this and to POSIX. */
#ifndef PORT_PORT_H
#define PORT_PORT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Those that this thread may run on: 1 or more. */
size_t port_cores(void);

/* A hint, for whole huge pages. */
void port_prefer_huge_pages(void *start, size_t bytes);

/* vsnprintf and strtod, with a decimal point whatever the host's locale. */
int port_vformat(char *text, size_t size, const char *format, va_list arguments);
double port_strtod(const char *text, char **end);

/* What follows a path's folders. */
const char *port_base_name(const char *path);
bool port_is_absolute(const char *path);

/* Whether a read would return at once. */
bool port_has_input(int descriptor);

/* Whether the path is a link such as /dev/fd/3, which stands for a file that someone holds open. */
bool port_is_descriptor_link(const char *path);

/* A file that has no name, and so leaves nothing behind if we are killed; or -1 if the system or
 * the folder has none such. port_give_name returns as link() does. */
int port_open_nameless(const char *folder, mode_t mode);
int port_give_name(int descriptor, const char *path);

#endif
