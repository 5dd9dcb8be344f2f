// The brain's part of sparring.h, for C#. The header documents each field. Copy this file into a project that
// allows unsafe code, and put the library where the engine looks for native plug-ins.
using System;
using System.Runtime.InteropServices;

namespace Sparring
{
    public enum Activity : uint { Free, Blocking, Blockstun, Move, Hitstun, Grabbed, KnockedDown, StanceBroken, Dead, Absent }

    public enum EventKind : uint { MoveStarted, BlockRaised, ControlLost, Hit, Blocked, Parried, Dodged, PerfectDodge, Marker }

    public enum CommandKind : uint { Stand, Walk, Run, Block, Start, StartHeld, Release }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct Fighter
    {
        internal uint Size;
        public Activity Activity;
        public double X, Y, VelocityX, VelocityY, Facing, Health, Stamina;
        public uint Move;
        public double MoveTime, HeldFor, FreeIn, StaminaWait, PoiseLost, Stance;
        public fixed double BuildUps[8];
        public uint Statuses, IsExposed, IsRunning;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Event
    {
        internal uint Size;
        public EventKind Kind;
        public uint Fighter, Other, Move, Index;
        public double Damage;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Shot
    {
        internal uint Size;
        public uint Owner, Move, Strike;
        public double X, Y;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Command
    {
        internal uint Size;
        public CommandKind Kind;
        public uint Move;
        public int Target;
        public double Direction, Hold;
        public uint IsDue;
    }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct ScenarioInfo
    {
        internal uint Size;
        public uint TickHz, FighterCount, StatusCount;
        public double ArenaRadius;
        public IntPtr Warnings;
        // Pointers to text, on a 64-bit platform.
        public fixed long StatusNames[8];
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct FighterInfo
    {
        internal uint Size;
        public uint IsEnemy;
        public IntPtr Name;
        public double Radius, Health, Stamina, StaminaRegen, WalkSpeed, RunSpeed, TurnSpeed;
        public uint MoveCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct MoveInfo
    {
        internal uint Size;
        public uint StrikeCount;
        public IntPtr Name;
        public double Windup, Active, Recovery, HoldAt, StaminaCost, Reach, Damage;
        public fixed long MarkerNames[16];
        public uint MarkerCount;
    }

    public sealed class SparringException : Exception
    {
        public int Status { get; }

        internal SparringException(int status) : base(Marshal.PtrToStringUTF8(Native.sparring_last_error())) => Status = status;
    }

    public sealed unsafe class Scenario : SafeHandle
    {
        public Scenario(string path, params string[] settings) : base(IntPtr.Zero, true)
        {
            IntPtr[] texts = Array.ConvertAll(settings, Marshal.StringToCoTaskMemUTF8);
            int status = Native.sparring_scenario_load(path, texts, (uint)texts.Length, out handle);
            Array.ForEach(texts, Marshal.FreeCoTaskMem);
            Native.Check(status);
        }

        public ScenarioInfo Info()
        {
            var info = new ScenarioInfo { Size = (uint)sizeof(ScenarioInfo) };
            Native.Check(Native.sparring_scenario_info(this, ref info));
            return info;
        }

        public FighterInfo Fighter(uint fighter, string bot = null)
        {
            var info = new FighterInfo { Size = (uint)sizeof(FighterInfo) };
            Native.Check(Native.sparring_fighter_info(this, bot, fighter, ref info));
            return info;
        }

        public MoveInfo Move(uint fighter, uint move, string bot = null)
        {
            var info = new MoveInfo { Size = (uint)sizeof(MoveInfo) };
            Native.Check(Native.sparring_move_info(this, bot, fighter, move, ref info));
            return info;
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.sparring_scenario_free(handle);
            return true;
        }
    }

    public sealed unsafe class Brain : SafeHandle
    {
        public Brain(Scenario scenario, ulong duel, string bot = null) : base(IntPtr.Zero, true) =>
            Native.Check(Native.sparring_brain_new(scenario, bot, duel, out handle));

        // It makes no garbage.
        public void Think(uint tick, Span<Fighter> fighters, Span<Event> events, Span<Command> commands,
            double camera = 0, double frozenFor = 0, Span<Shot> shots = default)
        {
            fixed (Fighter* fighter = fighters)
            fixed (Event* happened = events)
            fixed (Shot* shot = shots)
            fixed (Command* command = commands)
            {
                if (fighter != null) fighter->Size = (uint)sizeof(Fighter);
                if (happened != null) happened->Size = (uint)sizeof(Event);
                if (shot != null) shot->Size = (uint)sizeof(Shot);
                if (command != null) command->Size = (uint)sizeof(Command);
                var snapshot = new Native.Snapshot
                {
                    Size = (uint)sizeof(Native.Snapshot), Tick = tick, FrozenFor = frozenFor, Camera = camera,
                    Fighters = fighter, FighterCount = (uint)fighters.Length,
                    Events = happened, EventCount = (uint)events.Length,
                    Shots = shot, ShotCount = (uint)shots.Length,
                };
                Native.Check(Native.sparring_brain_think(this, &snapshot, command, (uint)commands.Length));
            }
        }

        // Gives the part of the buffer that holds the save.
        public Span<byte> Save(Span<byte> buffer)
        {
            fixed (byte* bytes = buffer)
            {
                Native.Check(Native.sparring_brain_save(this, bytes, (nuint)buffer.Length, out nuint length));
                return buffer.Slice(0, (int)length);
            }
        }

        public void Restore(ReadOnlySpan<byte> save)
        {
            fixed (byte* bytes = save) Native.Check(Native.sparring_brain_restore(this, bytes, (nuint)save.Length));
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.sparring_brain_free(handle);
            return true;
        }
    }

    internal static unsafe class Native
    {
        const string Library = "sparring_c";
        const UnmanagedType Text = UnmanagedType.LPUTF8Str;

        [StructLayout(LayoutKind.Sequential)]
        internal struct Snapshot
        {
            public uint Size, Tick;
            public double FrozenFor, Camera;
            public Fighter* Fighters;
            public Event* Events;
            public Shot* Shots;
            public uint FighterCount, EventCount, ShotCount;
        }

        internal static void Check(int status)
        {
            if (status != 0) throw new SparringException(status);
        }

        [DllImport(Library)] internal static extern IntPtr sparring_last_error();
        [DllImport(Library)] internal static extern int sparring_scenario_load([MarshalAs(Text)] string path, IntPtr[] settings, uint count, out IntPtr scenario);
        [DllImport(Library)] internal static extern void sparring_scenario_free(IntPtr scenario);
        [DllImport(Library)] internal static extern int sparring_scenario_info(Scenario scenario, ref ScenarioInfo info);
        [DllImport(Library)] internal static extern int sparring_fighter_info(Scenario scenario, [MarshalAs(Text)] string bot, uint fighter, ref FighterInfo info);
        [DllImport(Library)] internal static extern int sparring_move_info(Scenario scenario, [MarshalAs(Text)] string bot, uint fighter, uint move, ref MoveInfo info);
        [DllImport(Library)] internal static extern int sparring_brain_new(Scenario scenario, [MarshalAs(Text)] string bot, ulong duel, out IntPtr brain);
        [DllImport(Library)] internal static extern void sparring_brain_free(IntPtr brain);
        [DllImport(Library)] internal static extern int sparring_brain_think(Brain brain, Snapshot* snapshot, Command* commands, uint room);
        [DllImport(Library)] internal static extern int sparring_brain_save(Brain brain, byte* buffer, nuint room, out nuint length);
        [DllImport(Library)] internal static extern int sparring_brain_restore(Brain brain, byte* save, nuint length);
    }
}
