// The player steals, and word gets round. Arguments: a baked village, and a file to save to.

using System;
using Townsfolk;

static class Theft
{
    static int Main(string[] args)
    {
        using (World world = World.Load(args[0]))
        {
            Entity inn = world.Find(Sort.Place, "inn");
            Entity you = world.Spawn("you", null, "the stranger", new NpcDef { Home = inn });

            // The game takes over everyone, and numbers them as it does its bodies.
            Entity[] cast = world.Entities(Sort.Person).ToArray();
            for (uint body = 0; body < cast.Length; body++)
            {
                world.SetGameId(cast[body], body);
                world.SetControl(cast[body], Control.Driven);
            }

            // The game's own sensors say who saw the theft.
            Entity kind = world.Find(Sort.Kind, "theft"), victim = world.Find(Sort.Person, "tam");
            Entity theft = world.Record(new[] { new EventDef { Kind = kind, Place = inn, Doer = you, Victim = victim } });
            world.Witness(theft, world.Find(Sort.Person, "barnaby"));

            var bodies = new Intent[cast.Length];
            Entity gossip = Entity.None;
            for (int frames = 0; gossip == Entity.None; frames++)
            {
                if (frames == 50000)
                    throw new TimeoutException("no one has heard");
                Frame(world, bodies);
                gossip = HasHeard(world, theft, you);
            }
            Console.WriteLine($"{world.Name(gossip)}: {world.Say(gossip, theft)}");

            world.Save(args[1]);
            using (World loaded = World.Load(args[1]))
            {
                Console.WriteLine($"reloaded {loaded.StateHash():x16}");
                return loaded.StateHash() == world.StateHash() ? 0 : 1;
            }
        }
    }

    // In Unity, this is an Update.
    static void Frame(World world, Intent[] bodies)
    {
        world.Step(15 * GameTime.Second, 2000);
        foreach (Intent intent in world.Intents())
            bodies[world.GameId(intent.Npc)] = intent;

        // A real game would walk and animate. These bodies always manage, in just the usual time.
        ulong now = world.Now();
        for (int body = 0; body < bodies.Length; body++)
        {
            Intent doing = bodies[body];
            if (doing.Id == 0 || doing.Ends > now)
                continue;
            if (world.OpenIntent(doing.Npc).Id == doing.Id)
                world.Report(doing.Id, Outcome.Done);
            bodies[body].Id = 0;
        }
    }

    // Someone who knows of the theft only by hearsay.
    static Entity HasHeard(World world, Entity theft, Entity you)
    {
        foreach (Entity npc in world.WhoKnows(theft))
            if (npc != you && world.Belief(npc, theft).Teller != Entity.None)
                return npc;
        return Entity.None;
    }
}
