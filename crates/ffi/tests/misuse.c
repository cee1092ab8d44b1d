// Every call in the header, with NULL for each pointer and nonsense for each number. `cargo xtask bindings`
// writes the calls, and runs this under valgrind.

#include <stdio.h>

#include "townsfolk.h"

static int calls, faults;

// A call may work only if it has a world and needs no pointer. None may panic, and each failure says why.
static void judge(const char *name, TfStatus status, bool may_work) {
    calls++;
    if (status == TF_STATUS_OK ? !may_work : status == TF_STATUS_PANIC || !*tf_last_error()) {
        printf("%s gave %d: %s\n", name, (int)status, tf_last_error());
        faults++;
    }
}

#define IS(name, other) ((void (*)(void))name == (void (*)(void))other)

// The world is never freed under the other calls. Two calls have only a pointer that may be NULL.
#define CALL(name, has_pointer, arguments)      \
    if (!is_real || !IS(name, tf_world_free))   \
    judge(#name, name arguments,                \
          is_real && (!has_pointer || IS(name, tf_set_memory_budget) || IS(name, tf_set_speech)))

static void misuse(TfWorld world, bool is_real, uint64_t number) {
#include "calls.inc"
}

int main(void) {
    TfWorld real, freed;
    TfEntity person, place;
    if (tf_world_new(NULL, 1, 3, &real) || tf_world_new(NULL, 1, 1, &freed) || tf_world_free(freed) ||
        tf_find(real, TF_SORT_PERSON, "hesper", &person) || tf_find(real, TF_SORT_PLACE, "inn", &place)) {
        return puts(tf_last_error()), 1;
    }
    const uint64_t numbers[] = {0, 1, 13, UINT32_MAX, UINT64_MAX, place, place + 9999, person + 9999, person};
    for (unsigned i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        misuse(0, false, numbers[i]);
        misuse(freed, false, numbers[i]);
        misuse(real, true, numbers[i]);
    }
    printf("%d calls with nonsense, %d faults\n", calls, faults);
    return faults || tf_world_free(real);
}
