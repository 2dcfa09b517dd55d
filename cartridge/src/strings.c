/* The little of a C library that the game, and the compiler, need. */
#include "engine.h"

void format_list(char *out, int size, const char *pattern, va_list values)
{
    const char *last = out + size - 1;
    for (; *pattern; pattern++) {
        char scratch[12];
        char *start = &scratch[sizeof scratch - 1];
        *start = '\0';
        if (*pattern != '%') {
            *--start = *pattern;
        } else if (*++pattern == 's') {
            start = va_arg(values, char *);
        } else {
            unsigned number = va_arg(values, int);
            do
                *--start = '0' + number % 10;
            while (number /= 10);
        }
        while (*start && out < last)
            *out++ = *start++;
    }
    *out = '\0';
}

void format(char *out, int size, const char *pattern, ...)
{
    va_list values;
    va_start(values, pattern);
    format_list(out, size, pattern, values);
    va_end(values);
}

int length_of(const char *text)
{
    int length = 0;
    while (text[length])
        length++;
    return length;
}

void *memcpy(void *to, const void *from, size_t size)
{
    while (size--)
        ((u8 *)to)[size] = ((const u8 *)from)[size];
    return to;
}

void *memset(void *to, int value, size_t size)
{
    while (size--)
        ((u8 *)to)[size] = value;
    return to;
}
