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
