// What the wrapper adds to the C interface: buffers that grow, text, exceptions, and no garbage.

using System;
using System.IO;
using Townsfolk;

static class Tests
{
    static void Main(string[] args)
    {
        World world = World.Load(File.ReadAllBytes(args[0]));
        Entity tam = world.Find(Sort.Person, "tam"), inn = world.Find(Sort.Place, "inn");
        Expect(world.Entities(Sort.Person).Length == 42, "a list outgrows its first buffer");

        string name = "Zoë 山田 \U0001F528" + new string('x', 5000);
        Expect(world.Name(world.Spawn("zoë", "smith", name, new NpcDef())) == name, "text survives both ways");
        using (World copy = World.Load(world.SaveBytes().ToArray()))
            Expect(copy.StateHash() == world.StateHash(), "a world survives as bytes");

        Throws(Status.NotFound, () => world.Find(Sort.Person, "nobody"));
        Throws(Status.NullPointer, () => world.Find(Sort.Person, null));
        Throws(Status.BadText, () => world.Find(Sort.Person, "tam\0"));
        Throws(Status.BadEnum, () => world.SetControl(tam, (Control)99));
        Throws(Status.Io, () => World.Load("no such file"));

        Expect(world.Call("kin", $"[{tam.Bits}, \"brynn\"]") == "\"child\"", "a call by name takes handles and keys");
        Expect(world.Call("explain", "[\"tam\"]").Contains("\"options\":[{"), "a call by name reaches what has no method");
        Throws(Status.NotFound, () => world.Call("explian"));
        using (World small = World.Create("{\"npcs\": 3}"))
        {
            small.SetRecording(true);
            small.Call("live", "[\"9h\"]");
            using (World again = World.Replay(small.RecordingBytes().ToArray()))
                Expect(again.StateHash() == small.StateHash() && again.Now() == 9 * GameTime.Hour, "a recording replays");
        }

        world.SetSettlementControl(inn, Control.Driven);
        world.Watch(tam, true);
        world.GridBegin(10);
        Play(world, tam, inn, 500);
        long before = GC.GetAllocatedBytesForCurrentThread();
        int handled = Play(world, tam, inn, 2000);
        long garbage = GC.GetAllocatedBytesForCurrentThread() - before;
        Expect(handled > 500 && garbage == 0, $"{handled} intents and news made {garbage} bytes of garbage");
        Expect(world.Name(tam).Length > 0 && GC.GetAllocatedBytesForCurrentThread() > before, "the counter sees a string");
        Console.WriteLine($"C#: 2000 frames, {handled} intents and news, {garbage} bytes of garbage");

        world.Dispose();
        world.Dispose();
        Throws(Status.Stale, () => world.Now());

        using (World outpost = World.New(args[1]))
            GiveAnOrder(outpost);
    }

    static void GiveAnOrder(World world)
    {
        Entity ada = world.Find(Sort.Person, "ada"), ben = world.Find(Sort.Person, "ben"), hall = world.Find(Sort.Place, "hall");
        world.SetVarNumber(ben, "wounds", 3);
        world.SetVarBool(Entity.None, "alarm", true);
        world.SetVarWord(hall, "flag", "red");
        Throws(Status.Invalid, () => world.SetVarBool(ben, "wounds", true));
        Expect(world.VarBool(ada, Entity.None, "alarm") && world.VarWord(Entity.None, hall, "flag") == "red", "variables are set");
        Expect(world.Vars().Length == 3 && world.Date().Year == 1 && world.Season() == "wet", "content is read");

        world.SetControl(ada, Control.Driven);
        ulong order = world.Order(ada, "treat", new[] { new Value { Entity = ben }, new Value { Number = 2 } }, GameTime.Hour);
        world.CancelOrder(world.Order(ben, "move_out", new Value[0], 0));
        string deed = null;
        OrderEnd end = 0;
        for (int frame = 0; frame < 120 && end == 0; frame++)
        {
            world.Step(GameTime.Minute, 2000);
            foreach (Intent intent in world.Intents())
            {
                if (intent.Verb == Verb.Perform)
                    deed = $"{world.DescribeDeed(intent.Npc)} with {world.DeedArgs(intent.Npc)[1].Number}";
                world.Report(intent.Id, Outcome.Done);
            }
            foreach (News news in world.News())
                if (news.Kind == NewsKind.OrderEnded && news.Id == order)
                    end = (OrderEnd)news.Detail;
        }
        Expect(deed == "tends to Ben with 2" && end == OrderEnd.Done, $"the order ended as {end}, after the deed `{deed}`");
        Expect(world.VarNumber(Entity.None, ben, "wounds") == 0, "the deed has its effect");

        var def = new PlaceDef { Kind = world.Find(Sort.Kind, "room"), Neighbour = hall, Walk = GameTime.Minute };
        Entity house = world.AddPlace("house", null, def);
        world.SetCut(hall, house, true);
        Obstacle cut = world.Obstacles(Entity.None)[0];
        Expect(cut.Kind == ObstacleKind.Cut && cut.Place == hall && cut.Beyond == house, "a route is cut");
    }

    static int Play(World world, Entity tam, Entity inn, int frames)
    {
        int handled = 0;
        for (int frame = 0; frame < frames; frame++)
        {
            world.PaceRecord(world.Step(15 * GameTime.Second, 2000).Units, 100);
            handled += world.Intents().Length + world.News().Length;
            foreach (Entity npc in world.Entities(Sort.Person))
            {
                Intent doing = world.OpenIntent(npc);
                if (doing.Id != 0 && doing.Ends <= world.Now())
                    world.Report(doing.Id, Outcome.Done);
            }
            world.Perceive(tam, new Cue { Subject = inn });
            world.GridPut(tam, world.Npc(tam).Place, frame, world.Mood(tam, "anger"));
            world.GridUpdate();
        }
        return handled;
    }

    static void Expect(bool holds, string what)
    {
        if (!holds)
            throw new Exception("failed: " + what);
    }

    static void Throws(Status status, Action call)
    {
        try { call(); }
        catch (TownsfolkException error)
        {
            Expect(error.Status == status && error.Message.Length > 0, $"{status} was expected, not {error.Status}: {error.Message}");
            return;
        }
        Expect(false, $"{status} was expected");
    }
}
