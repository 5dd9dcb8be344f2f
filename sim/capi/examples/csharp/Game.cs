// game.cpp in C#: a tiny game with its own movement and hits, whose enemies are sparring's.
//
//     dotnet Game.dll SCENARIO
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using Sparring;

// All that changes, so a copy is a point to roll back to.
sealed class World
{
    public uint Tick;
    public Fighter[] Fighters;
    public List<Event> Events = new();
    public int EnemyMoves, EnemyHits;

    public World Copy() =>
        new() { Tick = Tick, Fighters = Fighters.ToArray(), Events = Events.ToList(), EnemyMoves = EnemyMoves, EnemyHits = EnemyHits };
}

sealed class Game
{
    const double Radian = Math.PI / 180;

    readonly uint tickHz;
    readonly FighterInfo[] kinds;
    readonly MoveInfo[][] moves;
    readonly Command[] commands;
    World world = new();

    Game(Scenario scenario)
    {
        ScenarioInfo info = scenario.Info();
        static IEnumerable<uint> Below(uint count) => Enumerable.Range(0, (int)count).Select(it => (uint)it);
        tickHz = info.TickHz;
        kinds = Below(info.FighterCount).Select(place => scenario.Fighter(place)).ToArray();
        moves = Below(info.FighterCount)
            .Select(place => Below(kinds[place].MoveCount).Select(move => scenario.Move(place, move)).ToArray()).ToArray();
        commands = new Command[kinds.Length];
        world.Fighters = kinds.Select((kind, place) => new Fighter
        {
            // Those of a group come on when the brain says that they are due.
            Activity = place > 0 && kinds.Length > 2 ? Activity.Absent : Activity.Free,
            X = place == 0 ? -2 : 2,
            Y = place == 0 ? 0 : place % 5 - 2,
            Facing = place == 0 ? 0 : 180,
            Health = kind.Health,
            Stamina = kind.Stamina,
        }).ToArray();
    }

    static double Distance(in Fighter from, in Fighter to) =>
        Math.Sqrt((to.X - from.X) * (to.X - from.X) + (to.Y - from.Y) * (to.Y - from.Y));

    static double Bearing(in Fighter from, in Fighter to) => Math.Atan2(to.Y - from.Y, to.X - from.X) / Radian;

    static bool Stands(in Fighter it) => it.Activity is not (Activity.Dead or Activity.Absent);

    long Ticks(double seconds) => (long)Math.Round(seconds * tickHz);

    void Tell(EventKind kind, int fighter, int other = 0, double damage = 0) => world.Events.Add(
        new Event { Kind = kind, Fighter = (uint)fighter, Other = (uint)other, Move = world.Fighters[fighter].Move, Damage = damage });

    // Stands in for a controller: it walks up to the nearest enemy, and swings every two seconds.
    Command PlayerCommand()
    {
        Fighter[] all = world.Fighters;
        var command = new Command { Target = -1 };
        for (int it = 1; it < all.Length; it++)
        {
            bool isNearer = command.Target < 0 || Distance(all[0], all[it]) < Distance(all[0], all[command.Target]);
            if (kinds[it].IsEnemy != 0 && Stands(all[it]) && isNearer) command.Target = it;
        }
        if (command.Target < 0) return command;
        command.Move = (uint)Array.FindIndex(moves[0], it => it.StrikeCount > 0);
        if (Distance(all[0], all[command.Target]) > moves[0][command.Move].Reach)
        {
            (command.Kind, command.Direction) = (CommandKind.Walk, Bearing(all[0], all[command.Target]));
        }
        else if (world.Tick % (2 * tickHz) == 0)
        {
            command.Kind = CommandKind.Start;
        }
        return command;
    }

    void Obey(int place, Command command)
    {
        ref Fighter it = ref world.Fighters[place];
        FighterInfo kind = kinds[place];
        it.VelocityX = it.VelocityY = 0;
        if (command.Kind is CommandKind.Start or CommandKind.StartHeld)
        {
            (it.Activity, it.Move, it.MoveTime) = (Activity.Move, command.Move, 0);
            it.Stamina = Math.Max(0, it.Stamina - moves[place][it.Move].StaminaCost);
            world.EnemyMoves += (int)kind.IsEnemy;
            Tell(EventKind.MoveStarted, place);
        }
        if (it.Activity == Activity.Move) return;

        bool blocks = command.Kind == CommandKind.Block;
        if (blocks && it.Activity != Activity.Blocking) Tell(EventKind.BlockRaised, place);
        it.Activity = blocks ? Activity.Blocking : Activity.Free;
        it.IsRunning = command.Kind == CommandKind.Run ? 1u : 0u;
        double speed = command.Kind switch { CommandKind.Run => kind.RunSpeed, CommandKind.Walk => kind.WalkSpeed, _ => 0 };
        it.VelocityX = speed * Math.Cos(command.Direction * Radian);
        it.VelocityY = speed * Math.Sin(command.Direction * Radian);
        it.X += it.VelocityX / tickHz;
        it.Y += it.VelocityY / tickHz;
        it.Stamina = Math.Min(kind.Stamina, it.Stamina + kind.StaminaRegen / tickHz);
        if (command.Target >= 0) it.Facing = Bearing(it, world.Fighters[command.Target]);
    }

    void Animate(int place, int target)
    {
        ref Fighter it = ref world.Fighters[place];
        MoveInfo move = moves[place][it.Move];
        long played = Ticks(it.MoveTime);
        if (move.StrikeCount > 0 && target >= 0 && played == Ticks(move.Windup))
        {
            ref Fighter victim = ref world.Fighters[target];
            if (Stands(victim) && Distance(it, victim) <= move.Reach + kinds[target].Radius)
            {
                bool isBlocked = victim.Activity == Activity.Blocking;
                double damage = isBlocked ? 0 : Math.Min(move.Damage, victim.Health);
                victim.Health -= damage;
                if (victim.Health == 0) victim.Activity = Activity.Dead;
                if (kinds[place].IsEnemy != 0 && !isBlocked) world.EnemyHits++;
                Tell(isBlocked ? EventKind.Blocked : EventKind.Hit, place, target, damage);
            }
        }
        it.MoveTime = (played + 1.0) / tickHz;
        if (played + 1 >= Ticks(move.Windup + move.Active + move.Recovery)) it.Activity = Activity.Free;
    }

    void Frame(Brain brain)
    {
        brain.Think(world.Tick, world.Fighters, CollectionsMarshal.AsSpan(world.Events), commands, camera: world.Fighters[0].Facing);
        commands[0] = PlayerCommand();
        world.Events.Clear();
        for (int place = 0; place < commands.Length; place++)
        {
            ref Fighter it = ref world.Fighters[place];
            if (commands[place].IsDue != 0) it.Activity = Activity.Free;
            if (Stands(it)) Obey(place, commands[place]);
            if (it.Activity == Activity.Move) Animate(place, commands[place].Target);
        }
        world.Tick++;
    }

    string PlayUntil(uint seconds, Brain brain)
    {
        while (world.Tick < seconds * tickHz && Stands(world.Fighters[0])) Frame(brain);
        return $"In {world.Tick} ticks the enemy made {world.EnemyMoves} moves and landed {world.EnemyHits} hits.";
    }

    static int Fail(string message)
    {
        Console.Error.WriteLine($"error: {message}");
        return 2;
    }

    static int Main(string[] words)
    {
        if (words.Length != 1) return Fail("give one scenario, such as scenarios/normal.toml");
        try
        {
            using var scenario = new Scenario(words[0]);
            using var brain = new Brain(scenario, duel: 7);
            var game = new Game(scenario);
            game.PlayUntil(5, brain);
            World savedWorld = game.world.Copy();
            Span<byte> savedBrain = brain.Save(new byte[64 * 1024]);
            string first = game.PlayUntil(60, brain);

            game.world = savedWorld;
            brain.Restore(savedBrain);
            if (game.PlayUntil(60, brain) != first) return Fail("the fight went otherwise after the rollback");
            Console.WriteLine($"{first}\nIt did the same after a rollback.");
            return 0;
        }
        catch (SparringException error)
        {
            return Fail(error.Message);
        }
    }
}
