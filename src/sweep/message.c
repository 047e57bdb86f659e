#include "sweep/message.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

#include "results/pack.h"

/* A task or report is a head, followed by `size` bytes. */
typedef struct {
    size_t size;
    sx_task task; /* whose pointers mean nothing to the other side */
} task_head;

typedef struct {
    size_t size;
    sx_task_times times;
} report_head;

enum { TASK_TEXTS = SX_SETTING_COUNT + 3 };

static bool send_all(int channel, const void *bytes, size_t size) {
    for (size_t sent = 0; sent < size;) {
        ssize_t more = send(channel, (const char *)bytes + sent, size - sent, MSG_NOSIGNAL);
        if (more < 0 && errno != EINTR)
            return false;
        sent += more > 0 ? (size_t)more : 0;
    }
    return true;
}

static bool receive_all(int channel, void *bytes, size_t size) {
    for (size_t got = 0; got < size;) {
        ssize_t more = recv(channel, (char *)bytes + got, size - got, 0);
        if (more == 0 || (more < 0 && errno != EINTR))
            return false;
        got += more > 0 ? (size_t)more : 0;
    }
    return true;
}

static char *receive_body(int channel, size_t size, sx_arena *arena) {
    char *body = SX_NEW(arena, char, size);
    return body && receive_all(channel, body, size) ? body : NULL;
}

bool sx_send_resources(int channel, const sx_resources *resources) {
    return send_all(channel, resources, sizeof *resources);
}

bool sx_receive_resources(int channel, sx_resources *resources) {
    return receive_all(channel, resources, sizeof *resources);
}

/* A task's body is its texts in this order, each terminated, and empty for NULL. */
static const char **task_text(sx_task *task, size_t index) {
    const char **solver[] = {&task->solver.name, &task->solver.command, &task->solver.folder};
    return index < SX_SETTING_COUNT ? &task->settings[index] : solver[index - SX_SETTING_COUNT];
}

bool sx_send_task(int channel, const sx_task *task, sx_arena *arena) {
    sx_task copy = *task;
    task_head head = {.task = *task};
    for (size_t i = 0; i < TASK_TEXTS; i++) {
        const char **text = task_text(&copy, i);
        *text = *text ? *text : "";
        head.size += strlen(*text) + 1;
    }
    char *message = SX_NEW(arena, char, sizeof head + head.size);
    if (!message)
        return false;
    memcpy(message, &head, sizeof head);
    char *end = message + sizeof head;
    for (size_t i = 0; i < TASK_TEXTS; i++)
        end = stpcpy(end, *task_text(&copy, i)) + 1;
    return send_all(channel, message, sizeof head + head.size);
}

bool sx_receive_task(int channel, sx_task *task, sx_arena *arena) {
    task_head head;
    if (!receive_all(channel, &head, sizeof head))
        return false;
    const char *text = receive_body(channel, head.size, arena);
    if (!text)
        return false;
    *task = head.task;
    for (size_t i = 0; i < TASK_TEXTS; i++, text += strlen(text) + 1)
        *task_text(task, i) = *text ? text : NULL;
    return true;
}

bool sx_send_report(int channel, const sx_task_report *report, sx_arena *arena) {
    report_head head = {sx_row_pack(&report->row, NULL, 0), report->times};
    char *message = SX_NEW(arena, char, sizeof head + head.size);
    if (!message)
        return false;
    memcpy(message, &head, sizeof head);
    sx_row_pack(&report->row, message + sizeof head, head.size);
    return send_all(channel, message, sizeof head + head.size);
}

bool sx_receive_report(int channel, sx_task_report *report, sx_arena *arena) {
    report_head head;
    if (!receive_all(channel, &head, sizeof head))
        return false;
    const char *packed = receive_body(channel, head.size, arena);
    if (!packed)
        return false;
    sx_row_unpack(&report->row, packed);
    report->times = head.times;
    return true;
}
