// The part of the safe wrapper that is written by hand. World.g.cs has a method for each call of the C interface.

using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Townsfolk
{
    /// <summary>
    /// A population of characters, and the places and things that they live among. Use it from one thread at a time.
    /// A span that a method returns is good until that method is next called. Once its buffers have grown, only a
    /// method that returns a string, or that throws, makes garbage.
    /// </summary>
    public sealed unsafe partial class World : IDisposable
    {
        /// <summary>For a budget or a time, none.</summary>
        public const ulong Unlimited = ulong.MaxValue;

        // Half a surrogate pair is refused, rather than passed on as another character.
        static readonly Encoding Strict = new UTF8Encoding(false, true);

        // Native memory for as many strings as one call takes.
        readonly IntPtr[] texts = new IntPtr[3];
        readonly int[] textRoom = new int[3];
        ulong handle;

        World() { }

        ~World() { Free(); }

        /// <summary>Opens a world file, which stays open and is read as it is needed.</summary>
        public static World Load(string path) =>
            Open((world, made) => Native.tf_world_load(world.Utf8(path, 0), made));

        /// <summary>Reads a world from the bytes of a file, such as those of an asset.</summary>
        public static World Load(byte[] bytes) => Read(bytes, Native.tf_world_load_bytes);

        /// <summary>A world at its first midnight, from a folder of content, or else the built-in village.</summary>
        public static World New(string folder = null, ulong seed = 1, uint npcs = 0) =>
            Open((world, made) => Native.tf_world_new(world.Utf8(folder, 0), seed, npcs, made));

        /// <summary>A world at its first midnight, from a JSON object with any of `content`, `seed` and `npcs`.</summary>
        public static World Create(string def) =>
            Open((world, made) => Native.tf_world_create(world.Utf8(def, 0), made));

        /// <summary>Plays a recording to its end, and gives the world as it is then.</summary>
        public static World Replay(byte[] bytes) => Read(bytes, Native.tf_world_replay);

        /// <summary>Makes any call of the Rust interface by name. The arguments are a JSON array, and the answer is JSON.</summary>
        public string Call(string name, string arguments = "[]")
        {
            Check(Native.tf_call(handle, Utf8(name, 0), Utf8(arguments, 1)));
            return Text(Native.tf_last_answer());
        }

        /// <summary>Frees the world. Any later call throws.</summary>
        public void Dispose()
        {
            Free();
            GC.SuppressFinalize(this);
        }

        delegate Status Opener(World world, ulong* made);
        delegate Status Reader(byte* bytes, ulong length, ulong* made);

        static World Open(Opener open)
        {
            var world = new World();
            fixed (ulong* made = &world.handle)
                world.Check(open(world, made));
            return world;
        }

        static World Read(byte[] bytes, Reader read) => Open((world, made) =>
        {
            fixed (byte* first = bytes)
                return read(first, (ulong)bytes.LongLength, made);
        });

        void Free()
        {
            if (handle != 0)
                Native.tf_world_free(handle);
            handle = 0;
            for (int slot = 0; slot < texts.Length; slot++)
                Reserve(slot, 0);
        }

        void Check(Status status)
        {
            GC.KeepAlive(this);
            if (status != Status.Ok)
                throw new TownsfolkException(status, Text(Native.tf_last_error()));
        }

        bool Fits(Status status)
        {
            if (status != Status.ShortBuffer)
                Check(status);
            return status == Status.Ok;
        }

        byte* Utf8(string text, int slot)
        {
            if (text == null)
                return null;
            if (text.IndexOf('\0') >= 0)
                throw new TownsfolkException(Status.BadText, "text cannot have a NUL in it");
            int most = Strict.GetMaxByteCount(text.Length) + 1;
            if (textRoom[slot] < most)
                Reserve(slot, 2 * most);
            var bytes = (byte*)texts[slot];
            fixed (char* first = text)
                bytes[Strict.GetBytes(first, text.Length, bytes, most)] = 0;
            return bytes;
        }

        void Reserve(int slot, int room)
        {
            IntPtr fresh = room == 0 ? IntPtr.Zero : Marshal.AllocHGlobal(room);
            Marshal.FreeHGlobal(texts[slot]);
            texts[slot] = fresh;
            textRoom[slot] = room;
        }

        static string Text(byte* text)
        {
            int length = 0;
            while (text[length] != 0)
                length++;
            return Strict.GetString(text, length);
        }
    }

    /// <summary>Spans of game time, which is counted in milliseconds.</summary>
    public static class GameTime
    {
        public const ulong Second = 1000, Minute = 60 * Second, Hour = 60 * Minute, Day = 24 * Hour;
    }

    /// <summary>A call that failed, and so changed nothing.</summary>
    public sealed class TownsfolkException : Exception
    {
        public Status Status { get; }

        internal TownsfolkException(Status status, string message) : base(message) { Status = status; }
    }

    // So that it can be compared, and be a dictionary's key, without boxing.
    public partial struct Entity : IEquatable<Entity>
    {
        public static readonly Entity None = default(Entity);

        public bool Equals(Entity other) => Bits == other.Bits;
        public override bool Equals(object other) => other is Entity && Equals((Entity)other);
        public override int GetHashCode() => Bits.GetHashCode();
        public override string ToString() => "entity " + Bits.ToString("x");
        public static bool operator ==(Entity one, Entity other) => one.Equals(other);
        public static bool operator !=(Entity one, Entity other) => !one.Equals(other);
    }
}
