use crate::{files, findings, lines, value};

/// Whole milliseconds and microseconds. A float gets the boundaries wrong on the second and last.
const EPOCHS: [(u64, u64); 4] =
    [(0, 0), (0, 6100), (1_798_000_000_000, 333), (63_870_000_000_000, 1)];

/// A story, then its reaction violations, attacks during stun, and longest chain in hits and ms.
const STORIES: [(&str, [f64; 4]); 13] = [
    ("lost 0, free 300, attack 550", [0.0, 0.0, 0.0, 0.0]),
    ("lost 0, free 300, attack 549.999", [1.0, 0.0, 0.0, 0.0]),
    ("lost 0, free 300, attack 300", [1.0, 0.0, 0.0, 0.0]),
    ("lost 0, attack 299.999, free 300", [0.0, 1.0, 0.0, 0.0]),
    ("attack 0, lost 0, free 300", [0.0, 0.0, 0.0, 0.0]),
    ("attack 0, hit 400, lost 400, free 700, hit 800, lost 800", [0.0, 0.0, 0.0, 0.0]),
    ("attack 0, hit 400, lost 400, free 700, hit 799.999", [0.0, 0.0, 2.0, 399.999]),
    ("attack 0, hit 400, lost 400, free 700, hit 700, lost 700, hit 900", [0.0, 0.0, 3.0, 500.0]),
    ("attack 0, hit 400, hit 400, lost 400", [0.0, 0.0, 2.0, 0.0]),
    ("attack 0, hit 400, hit 450", [0.0, 0.0, 0.0, 0.0]),
    // A stun of no length ends at once, and one that follows another at once does not.
    ("hit 0, lost 0, free 0, attack 1000, hit 1400", [0.0, 0.0, 0.0, 0.0]),
    ("lost 0, free 300, lost 300, attack 1000", [0.0, 1.0, 0.0, 0.0]),
    // A knockdown out of hitstun has one return of control.
    ("lost 0, lost 100, free 900, attack 1000", [1.0, 0.0, 0.0, 0.0]),
];

#[test]
fn boundaries_are_exact_on_any_clock() {
    let metrics = [
        "reaction_violation_rate",
        "attack_during_stun_rate",
        "longest_stunlock_hits",
        "longest_stunlock_ms",
    ];
    for (story, expected) in STORIES {
        for epoch in EPOCHS {
            let found = findings(&lines(story, epoch).concat());
            assert_eq!(metrics.map(|it| value(&found, it).unwrap()), expected, "{story} {epoch:?}");
        }
    }
}

fn for_each_order(done: &str, rest: &[String], visit: &mut impl FnMut(&str)) {
    if rest.is_empty() {
        visit(done);
    }
    for (place, next) in rest.iter().enumerate() {
        let others = [&rest[..place], &rest[place + 1..]].concat();
        for_each_order(&format!("{done}{next}"), &others, visit);
    }
}

#[test]
fn the_order_of_lines_changes_no_file() {
    let tied = "hit 0, lost 0, free 300, attack 300, hit 300, unfair 300, lost 300";
    for story in STORIES.map(|(story, _)| story).into_iter().chain([tied]) {
        let lines = lines(story, (0, 0));
        let expected = files(findings(&lines.concat()));
        for_each_order("", &lines, &mut |text| {
            assert_eq!(files(findings(text)), expected, "{text}")
        });
    }
}
