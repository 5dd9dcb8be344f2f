use std::fs;

use crate::sandbox::{Sandbox, in_repository};

#[test]
fn the_walk_through_runs_as_written_and_shows_what_it_says() {
    let (sandbox, mut ogre) = (Sandbox::new(), String::new());
    let page = fs::read_to_string(in_repository("docs/first-boss.md")).unwrap();
    for block in page.split("```").skip(1).step_by(2) {
        let (language, code) = block.split_once('\n').unwrap();
        if language.trim() == "toml" {
            ogre += code;
            sandbox.write("ogre.toml", &ogre);
            continue;
        }
        for command in code.lines() {
            let arguments: Vec<_> = command.strip_prefix("sparring ").unwrap().split(' ').collect();
            let warnings = sandbox.ok(&arguments).stderr;
            assert!(
                !warnings.contains("nothing uses") && !warnings.contains("no bot can"),
                "{warnings}"
            );
        }
    }

    let for_casual = |out: &str, metric| sandbox.metric(&format!("reports/{out}"), metric)[1];
    assert!(for_casual("combo", "unavoidable_hit_rate") > 0.03);
    assert!(for_casual("combo", "stunlock_rate") > 0.5);
    for out in ["slower", "guarded"] {
        assert!(for_casual(out, "unavoidable_hit_rate") < 0.03, "{out}");
    }
    assert!(
        sandbox
            .read("reports/combo/incidents.csv")
            .contains("backhand,stunned,interrupt:follow_up")
    );
    assert!(sandbox.read("reports/combo/incidents.csv").contains("committed,interrupt:punish"));
    assert!(for_casual("combo", "phase_angry_rate") > 0.0);
    assert!(for_casual("easy", "player_win_rate") > for_casual("combo", "player_win_rate"));
    assert!(
        sandbox.total("reports/model/actions.csv", "chosen", &[("action", "light_attack")]) > 0.0
    );
}
