/* The calls with which programs set up or pause a console. None of them affects an answer. */
#include <stdlib.h>
#include <string.h>
#define CP_UTF8 65001
#define Sleep(milliseconds) ((void)0)
#define SetConsoleCP(page) 1
#define SetConsoleOutputCP(page) 1
