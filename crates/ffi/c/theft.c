// The player steals, and word gets round. Arguments: a baked village, and a file to save to.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "townsfolk.h"

enum { MOST = 256 };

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

// Someone who knows of the theft only by hearsay, or 0.
static TfEntity has_heard(TfWorld world, TfEntity theft, TfEntity you) {
    TfEntity knowing[MOST];
    uint32_t count;
    check(tf_who_knows(world, theft, knowing, MOST, &count));
    for (uint32_t i = 0; i < count; i++) {
        TfBelief belief;
        check(tf_belief(world, knowing[i], theft, &belief, sizeof belief));
        if (knowing[i] != you && belief.teller) return knowing[i];
    }
    return 0;
}

static void frame(TfWorld world, TfIntent *bodies, uint32_t body_count) {
    TfStepReport report;
    TfIntent intents[MOST], open;
    TfTime now;
    uint32_t count;
    check(tf_step(world, 15 * TF_SECOND, 2000, &report, sizeof report));
    check(tf_intents(world, intents, sizeof *intents, MOST, &count));
    for (uint32_t i = 0; i < count; i++) {
        uint64_t body;
        check(tf_game_id(world, intents[i].npc, &body));
        bodies[body] = intents[i];
    }
    // A real game would walk and animate. These bodies always manage, in just the usual time.
    check(tf_now(world, &now));
    for (TfIntent *doing = bodies; doing < bodies + body_count; doing++) {
        if (!doing->id || doing->ends > now) continue;
        check(tf_open_intent(world, doing->npc, &open, sizeof open));
        if (open.id == doing->id) check(tf_report(world, doing->id, TF_OUTCOME_DONE));
        doing->id = 0;
    }
}

int main(int argc, char **argv) {
    if (argc != 3) return fputs("usage: theft VILLAGE SAVE\n", stderr), 2;
    TfWorld world, loaded;
    TfEntity you, theft, cast[MOST], gossip = 0;
    uint32_t count, length;
    check(tf_world_load(argv[1], &world));
    TfNpcDef player = {.home = find(world, TF_SORT_PLACE, "inn")};
    check(tf_spawn(world, "you", NULL, "the stranger", &player, sizeof player, &you));

    // The game takes over everyone, and numbers them as it does its bodies.
    check(tf_entities(world, TF_SORT_PERSON, cast, MOST, &count));
    for (uint32_t body = 0; body < count; body++) {
        check(tf_set_game_id(world, cast[body], body));
        check(tf_set_control(world, cast[body], TF_CONTROL_DRIVEN));
    }

    // The game's own sensors say who saw the theft.
    TfEventDef deed = {
        .kind = find(world, TF_SORT_KIND, "theft"),
        .place = player.home,
        .doer = you,
        .victim = find(world, TF_SORT_PERSON, "tam"),
    };
    check(tf_record(world, &deed, sizeof deed, 1, &theft));
    check(tf_witness(world, theft, find(world, TF_SORT_PERSON, "barnaby")));

    static TfIntent bodies[MOST];
    for (int frames = 0; !gossip; frames++) {
        if (frames == 50000) return fputs("no one has heard\n", stderr), 1;
        frame(world, bodies, count);
        gossip = has_heard(world, theft, you);
    }
    char name[128], words[1024];
    check(tf_name(world, gossip, name, sizeof name, &length));
    check(tf_say(world, gossip, theft, words, sizeof words, &length));
    printf("%s: %s\n", name, words);

    uint64_t before, after;
    check(tf_save(world, argv[2]));
    check(tf_world_load(argv[2], &loaded));
    check(tf_state_hash(world, &before));
    check(tf_state_hash(loaded, &after));
    printf("reloaded %016" PRIx64 "\n", after);
    check(tf_world_free(loaded));
    check(tf_world_free(world));
    return before != after;
}
