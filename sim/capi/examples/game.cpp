// A tiny game with its own movement and hits, whose enemies are sparring's. It has no stuns, holds or walls.
// After five seconds it saves. At the end it rolls back to there, and checks that the fight goes the same way again.
//
//     game SCENARIO
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "sparring.h"

namespace {

constexpr double RADIAN = 3.14159265358979323846 / 180;

void check(SparringStatus status) {
    if (status != SPARRING_OK) throw std::runtime_error(sparring_last_error());
}

template <typename Struct> Struct sized() {
    Struct value{};
    value.size = sizeof value;
    return value;
}

// What never changes about a fighter. A real game has its own, and matches its moves to these by name.
struct Kind {
    SparringFighterInfo info = sized<SparringFighterInfo>();
    std::vector<SparringMoveInfo> moves;
};

// All that changes, so a copy is a point to roll back to.
struct World {
    uint32_t tick = 0;
    std::vector<SparringFighter> fighters;
    std::vector<SparringEvent> events;
    int enemy_moves = 0, enemy_hits = 0;
};

double distance(const SparringFighter &from, const SparringFighter &to) {
    return std::sqrt((to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y));
}

double bearing(const SparringFighter &from, const SparringFighter &to) {
    return std::atan2(to.y - from.y, to.x - from.x) / RADIAN;
}

bool stands(const SparringFighter &it) {
    return it.activity != SPARRING_ACTIVITY_DEAD && it.activity != SPARRING_ACTIVITY_ABSENT;
}

struct Game {
    std::vector<Kind> kinds;
    uint32_t tick_hz = 0;
    World world;

    void tell(uint32_t kind, uint32_t fighter, uint32_t other = 0, double damage = 0) {
        world.events.push_back({sizeof(SparringEvent), kind, fighter, other, world.fighters[fighter].move, 0, damage});
    }

    // Stands in for a controller: it walks up to the nearest enemy, and swings every two seconds.
    SparringCommand player_command() const {
        const auto &all = world.fighters;
        auto command = sized<SparringCommand>();
        command.target = -1;
        for (uint32_t it = 1; it < all.size(); it++) {
            bool is_nearer = command.target < 0 || distance(all[0], all[it]) < distance(all[0], all[command.target]);
            if (kinds[it].info.is_enemy && stands(all[it]) && is_nearer) command.target = int32_t(it);
        }
        if (command.target < 0) return command;
        while (kinds[0].moves.at(command.move).strike_count == 0) command.move++;
        if (distance(all[0], all[command.target]) > kinds[0].moves[command.move].reach) {
            command.kind = SPARRING_COMMAND_WALK;
            command.direction = bearing(all[0], all[command.target]);
        } else if (world.tick % (2 * tick_hz) == 0) {
            command.kind = SPARRING_COMMAND_START;
        }
        return command;
    }

    void obey(uint32_t place, const SparringCommand &command) {
        SparringFighter &it = world.fighters[place];
        const Kind &kind = kinds[place];
        it.velocity_x = it.velocity_y = 0;
        if (command.kind == SPARRING_COMMAND_START || command.kind == SPARRING_COMMAND_START_HELD) {
            it.activity = SPARRING_ACTIVITY_MOVE;
            it.move = command.move;
            it.move_time = 0;
            it.stamina = std::max(0.0, it.stamina - kind.moves[it.move].stamina_cost);
            world.enemy_moves += kind.info.is_enemy;
            tell(SPARRING_EVENT_MOVE_STARTED, place);
        }
        if (it.activity == SPARRING_ACTIVITY_MOVE) return;

        bool blocks = command.kind == SPARRING_COMMAND_BLOCK;
        if (blocks && it.activity != SPARRING_ACTIVITY_BLOCKING) tell(SPARRING_EVENT_BLOCK_RAISED, place);
        it.activity = blocks ? SPARRING_ACTIVITY_BLOCKING : SPARRING_ACTIVITY_FREE;
        it.is_running = command.kind == SPARRING_COMMAND_RUN;
        double speed = it.is_running ? kind.info.run_speed : command.kind == SPARRING_COMMAND_WALK ? kind.info.walk_speed : 0;
        it.velocity_x = speed * std::cos(command.direction * RADIAN);
        it.velocity_y = speed * std::sin(command.direction * RADIAN);
        it.x += it.velocity_x / tick_hz;
        it.y += it.velocity_y / tick_hz;
        it.stamina = std::min(kind.info.stamina, it.stamina + kind.info.stamina_regen / tick_hz);
        if (command.target >= 0) it.facing = bearing(it, world.fighters[command.target]);
    }

    void animate(uint32_t place, int32_t target) {
        SparringFighter &it = world.fighters[place];
        const SparringMoveInfo &move = kinds[place].moves[it.move];
        long played = std::lround(it.move_time * tick_hz);
        if (move.strike_count > 0 && target >= 0 && played == std::lround(move.windup * tick_hz)) {
            SparringFighter &victim = world.fighters[target];
            if (stands(victim) && distance(it, victim) <= move.reach + kinds[target].info.radius) {
                bool is_blocked = victim.activity == SPARRING_ACTIVITY_BLOCKING;
                double damage = is_blocked ? 0 : std::min(move.damage, victim.health);
                victim.health -= damage;
                if (victim.health == 0) victim.activity = SPARRING_ACTIVITY_DEAD;
                world.enemy_hits += kinds[place].info.is_enemy && !is_blocked;
                tell(is_blocked ? SPARRING_EVENT_BLOCKED : SPARRING_EVENT_HIT, place, uint32_t(target), damage);
            }
        }
        it.move_time = double(played + 1) / tick_hz;
        if (played + 1 >= std::lround((move.windup + move.active + move.recovery) * tick_hz)) {
            it.activity = SPARRING_ACTIVITY_FREE;
        }
    }

    void frame(SparringBrain *brain) {
        auto snapshot = sized<SparringSnapshot>();
        snapshot.tick = world.tick;
        snapshot.camera = world.fighters[0].facing;
        snapshot.fighters = world.fighters.data();
        snapshot.fighter_count = uint32_t(world.fighters.size());
        snapshot.events = world.events.data();
        snapshot.event_count = uint32_t(world.events.size());
        SparringCommand commands[SPARRING_MOST_FIGHTERS] = {sized<SparringCommand>()};
        check(sparring_brain_think(brain, &snapshot, commands, SPARRING_MOST_FIGHTERS));

        commands[0] = player_command();
        world.events.clear();
        for (uint32_t place = 0; place < world.fighters.size(); place++) {
            SparringFighter &it = world.fighters[place];
            if (commands[place].is_due) it.activity = SPARRING_ACTIVITY_FREE;
            if (stands(it)) obey(place, commands[place]);
            if (it.activity == SPARRING_ACTIVITY_MOVE) animate(place, commands[place].target);
        }
        world.tick++;
    }

    std::string play_until(uint32_t seconds, SparringBrain *brain) {
        while (world.tick < seconds * tick_hz && stands(world.fighters[0])) frame(brain);
        return "In " + std::to_string(world.tick) + " ticks the enemy made " + std::to_string(world.enemy_moves) +
               " moves and landed " + std::to_string(world.enemy_hits) + " hits.";
    }
};

Game set_up(const SparringScenario *scenario) {
    auto info = sized<SparringScenarioInfo>();
    check(sparring_scenario_info(scenario, &info));
    Game game;
    game.tick_hz = info.tick_hz;
    for (uint32_t place = 0; place < info.fighter_count; place++) {
        Kind &kind = game.kinds.emplace_back();
        check(sparring_fighter_info(scenario, nullptr, place, &kind.info));
        for (uint32_t move = 0; move < kind.info.move_count; move++) {
            check(sparring_move_info(scenario, nullptr, place, move, &kind.moves.emplace_back(sized<SparringMoveInfo>())));
        }
        SparringFighter &fighter = game.world.fighters.emplace_back(sized<SparringFighter>());
        // Those of a group come on when the brain says that they are due.
        fighter.activity = place > 0 && info.fighter_count > 2 ? SPARRING_ACTIVITY_ABSENT : SPARRING_ACTIVITY_FREE;
        fighter.x = place == 0 ? -2 : 2;
        fighter.y = place == 0 ? 0 : (place % 5) - 2.0;
        fighter.facing = place == 0 ? 0 : 180;
        fighter.health = kind.info.health;
        fighter.stamina = kind.info.stamina;
    }
    return game;
}

}  // namespace

int main(int count, char **words) try {
    if (count != 2) throw std::runtime_error("give one scenario, such as scenarios/normal.toml");
    SparringScenario *loaded = nullptr;
    check(sparring_scenario_load(words[1], nullptr, 0, &loaded));
    std::unique_ptr<SparringScenario, decltype(&sparring_scenario_free)> scenario(loaded, sparring_scenario_free);
    SparringBrain *made = nullptr;
    check(sparring_brain_new(scenario.get(), nullptr, 7, &made));
    std::unique_ptr<SparringBrain, decltype(&sparring_brain_free)> brain(made, sparring_brain_free);

    Game game = set_up(scenario.get());
    game.play_until(5, brain.get());
    World saved_world = game.world;
    std::vector<char> saved_brain(64 * 1024);
    size_t length = 0;
    check(sparring_brain_save(brain.get(), saved_brain.data(), saved_brain.size(), &length));
    std::string first = game.play_until(60, brain.get());

    game.world = saved_world;
    check(sparring_brain_restore(brain.get(), saved_brain.data(), length));
    if (game.play_until(60, brain.get()) != first) throw std::runtime_error("the fight went otherwise after the rollback");
    std::printf("%s\nIt did the same after a rollback.\n", first.c_str());
    return 0;
} catch (const std::exception &error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
}
