//! The CSV files that only a profile has.

use sparring_eval::output::Table;

use super::variant_folder;
use crate::frames::{Crowding, FRAMES, FrameCost};
use crate::{Measured, Stage};

pub fn worst(measured: &Measured<'_>) -> Vec<u8> {
    let mut table = Table::new(
        "bot,duel,tick,observed_ns,repeatable_ns,cold_ns,stage,is_decision,goal_path,hooks,\
         goal_activations,interrupts,script_calls,lua_steps,multiply_adds,replay"
            .split(','),
    );
    for worst in &measured.worst {
        let bot = measured.variant.bot_name(worst.bot);
        table.text(bot).number(worst.duel).number(worst.tick);
        table.number(worst.observed_ns).number(worst.repeatable_ns).number(worst.cold_ns);
        table.text(worst.stage.name()).number(worst.is_decision);
        table.text(&worst.goal_path).text(&worst.hooks.join(" "));
        table.number(worst.goal_activations).number(worst.interrupts).number(worst.hooks.len());
        table.number(worst.lua_steps).optional(worst.multiply_adds);
        table.text(&measured.replay(worst)).end_row();
    }
    table.into_bytes()
}

pub fn frames(costs: &[FrameCost], crowding: Crowding) -> Vec<u8> {
    let mut table = Table::new(
        "agents,schedule,inference,frames,most_decisions,p50_ns,p99_ns,p999_ns,max_ns,\
         observed_max_ns,cold_p999_ns,cold_max_ns,budget_ns,agents_that_fit,is_judged"
            .split(','),
    );
    for cost in costs {
        let [schedule, inference] = cost.setup.names();
        table.number(crowding.agents).text(schedule).text(inference);
        table.number(FRAMES).number(cost.most_decisions);
        table.number(cost.p50_ns).number(cost.p99_ns).number(cost.p999_ns).number(cost.max_ns);
        table.number(cost.observed_max_ns).number(cost.cold_p999_ns).number(cost.cold_max_ns);
        table.optional(crowding.budget_ns).optional(cost.agents_that_fit);
        table.number(cost.is_judged && crowding.budget_ns.is_some()).end_row();
    }
    table.into_bytes()
}

pub fn ratios(variants: &[Measured<'_>]) -> Vec<u8> {
    let mut table = Table::new(
        "variant,folder,model,engine,stage,count,p50_ns,p99_ns,p50_ratio,p99_ratio".split(','),
    );
    for (place, measured) in variants.iter().enumerate() {
        for stage in Stage::of(&measured.variant.contest) {
            table.number(place + 1).text(&variant_folder(place));
            table.text(&measured.variant.model).text(&measured.variant.engine());
            table.text(stage.name()).number(measured.all_bots[stage].len());
            for quantile in [0.5, 0.99] {
                table.optional(measured.all_bots.quantile_ns(stage, quantile));
            }
            for quantile in [0.5, 0.99] {
                table.decimal(measured.ratio_to(&variants[0], stage, quantile));
            }
            table.end_row();
        }
    }
    table.into_bytes()
}
