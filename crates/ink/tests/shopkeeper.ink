VAR npc = "odile"
VAR you = "you"

{name(npc)}: "{greeting(npc, you)}"
- (menu)
~ temp story = news(npc, you)
~ temp theft = latest(npc, "theft")
+ {story} [What news?]
    "{answer(npc, you, story)}"
    ~ tell(npc, you, story)
* {theft} [Who do you think robbed you?]
    "{suspicion(npc, you, theft)}"
* {theft} [Say that it was Edric.]
    ~ lie(you, npc, theft, "edric")
    {blames(npc, theft) == "edric": She believes you.|She looks doubtful.}
* {carries(you, "cheese")} [Give her some cheese.]
    ~ give(you, npc, "cheese")
    She takes it.
* [Ask for a loan.]
    {would_accept(you, npc, "borrow", 5): She reaches for her purse.|She frowns.}
    ~ propose(you, npc, "borrow", 5)
+ [Goodbye.]
    -> END
- -> menu
