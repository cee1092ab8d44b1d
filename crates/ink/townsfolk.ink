// The functions that townsfolk gives a story. docs/dialogue.md describes them.

// Queries, which change nothing.
EXTERNAL name(who)
EXTERNAL greeting(npc, listener)
EXTERNAL answer(npc, listener, topic)
EXTERNAL why(npc, listener, who)
EXTERNAL last_seen(npc, listener, who)
EXTERNAL whereabouts(npc, listener, hours_ago)
EXTERNAL suspicion(npc, listener, event)
EXTERNAL news(npc, listener)
EXTERNAL latest(npc, kind)
EXTERNAL blames(npc, event)
EXTERNAL regard(npc, who)
EXTERNAL mood(npc, emotion)
EXTERNAL carries(who, kind)
EXTERNAL would_accept(asker, other, exchange, argument)

// Commands, which change the world.
EXTERNAL tell(speaker, listener, event)
EXTERNAL lie(liar, listener, event, scapegoat)
EXTERNAL give(giver, taker, kind)
EXTERNAL propose(asker, other, exchange, argument)
