/* The lists of <sys/queue.h> that the server uses, since mingw has no such header. */
#ifndef SYN_SERVER_WINDOWS_QUEUE_H
#define SYN_SERVER_WINDOWS_QUEUE_H

#define LIST_HEAD(name, type)                                                                      \
    struct name {                                                                                  \
        struct type *first;                                                                        \
    }

/** `link` is the pointer that leads to this item. */
#define LIST_ENTRY(type)                                                                           \
    struct {                                                                                       \
        struct type *next, **link;                                                                 \
    }

#define LIST_FIRST(list) ((list)->first)
#define LIST_EMPTY(list) (!(list)->first)
#define LIST_NEXT(item, entry) ((item)->entry.next)
#define LIST_FOREACH(item, list, entry)                                                            \
    for ((item) = (list)->first; (item); (item) = (item)->entry.next)

#define LIST_INSERT_HEAD(list, item, entry)                                                        \
    do {                                                                                           \
        (item)->entry.next = (list)->first;                                                        \
        (item)->entry.link = &(list)->first;                                                       \
        if ((list)->first) {                                                                       \
            (list)->first->entry.link = &(item)->entry.next;                                       \
        }                                                                                          \
        (list)->first = (item);                                                                    \
    } while (0)

#define LIST_REMOVE(item, entry)                                                                   \
    do {                                                                                           \
        *(item)->entry.link = (item)->entry.next;                                                  \
        if ((item)->entry.next) {                                                                  \
            (item)->entry.next->entry.link = (item)->entry.link;                                   \
        }                                                                                          \
    } while (0)

#endif
