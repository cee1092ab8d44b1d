// The game wounds a guard, orders the medic to treat him, and builds him a house. Argument: the outpost's content.

#include <stdio.h>
#include <stdlib.h>

#include "townsfolk.h"

enum { MOST = 64 };

static void check(TfStatus status) {
    if (status != TF_STATUS_OK) {
        fprintf(stderr, "error %d: %s\n", (int)status, tf_last_error());
        exit(1);
    }
}

static TfEntity find(TfWorld world, TfSort sort, const char *key) {
    TfEntity entity;
    check(tf_find(world, sort, key, &entity));
    return entity;
}

// Carries out each intent at once, and gives the TfOrderEnd of `order`, or 0 while it goes on.
static uint32_t frame(TfWorld world, uint64_t order) {
    TfStepReport report;
    TfIntent intents[MOST];
    TfNews news[MOST];
    uint32_t count, arg_count, length;
    check(tf_step(world, TF_MINUTE, 2000, &report, sizeof report));
    check(tf_intents(world, intents, sizeof *intents, MOST, &count));
    for (TfIntent *intent = intents; intent < intents + count; intent++) {
        TfValue args[4];
        char words[128];
        check(tf_deed_args(world, intent->npc, args, sizeof *args, 4, &arg_count));
        check(tf_describe_deed(world, intent->npc, words, sizeof words, &length));
        if (arg_count == 2) printf("The medic %s, with a dose of %g.\n", words, args[1].number);
        check(tf_report(world, intent->id, TF_OUTCOME_DONE));
    }
    check(tf_news(world, news, sizeof *news, MOST, &count));
    for (TfNews *it = news; it < news + count; it++) {
        if (it->kind == TF_NEWS_KIND_ORDER_ENDED && it->id == order) return it->detail;
    }
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 2) return fputs("usage: outpost CONTENT\n", stderr), 2;
    TfWorld world;
    check(tf_world_new(argv[1], 1, 0, &world));
    TfEntity ada = find(world, TF_SORT_PERSON, "ada"), ben = find(world, TF_SORT_PERSON, "ben");
    check(tf_set_control(world, ada, TF_CONTROL_DRIVEN));

    uint64_t order;
    TfValue args[] = {{.entity = ben}, {.number = 2}};
    check(tf_set_var_number(world, ben, "wounds", 3));
    check(tf_order(world, ada, "treat", args, sizeof *args, 2, TF_HOUR, &order));
    uint32_t end = 0;
    for (int frames = 0; !end && frames < 120; frames++) end = frame(world, order);
    float wounds;
    check(tf_var_number(world, 0, ben, "wounds", &wounds));
    printf("The order is %s, and Ben has %g wounds.\n", end == TF_ORDER_END_DONE ? "done" : "not done", wounds);

    TfEntity house, hall = find(world, TF_SORT_PLACE, "hall");
    TfPlaceDef def = {.kind = find(world, TF_SORT_KIND, "room"), .neighbour = hall, .walk = 4 * TF_MINUTE};
    TfTime walk;
    check(tf_add_place(world, "house", "Ben's house", &def, sizeof def, &house));
    check(tf_set_home(world, ben, house));
    check(tf_set_cut(world, hall, house, true));
    check(tf_travel_time(world, hall, house, &walk));
    printf("With the path cut, there is %s way to his new house.\n", walk == TF_UNLIMITED ? "no" : "a");

    check(tf_world_free(world));
    return end != TF_ORDER_END_DONE || wounds != 0 || walk != TF_UNLIMITED;
}
