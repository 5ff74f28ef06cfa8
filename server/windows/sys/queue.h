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

/** `end` is the pointer that a new last item goes in. */
#define TAILQ_HEAD(name, type)                                                                     \
    struct name {                                                                                  \
        struct type *first, **end;                                                                 \
    }

#define TAILQ_ENTRY LIST_ENTRY
#define TAILQ_FIRST LIST_FIRST
#define TAILQ_EMPTY LIST_EMPTY
#define TAILQ_INIT(list) ((list)->first = NULL, (list)->end = &(list)->first)

#define TAILQ_INSERT_TAIL(list, item, entry)                                                       \
    do {                                                                                           \
        (item)->entry.next = NULL;                                                                 \
        (item)->entry.link = (list)->end;                                                          \
        *(list)->end = (item);                                                                     \
        (list)->end = &(item)->entry.next;                                                         \
    } while (0)

#define TAILQ_REMOVE(list, item, entry)                                                            \
    do {                                                                                           \
        if (!(item)->entry.next) {                                                                 \
            (list)->end = (item)->entry.link;                                                      \
        }                                                                                          \
        LIST_REMOVE(item, entry);                                                                  \
    } while (0)

#endif
