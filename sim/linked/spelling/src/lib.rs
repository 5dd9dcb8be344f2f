//! Advice for a name that is not known.

/// More would bury the message.
const MOST_LISTED: usize = 12;
/// A shorter part is found in too many words that have nothing to do with it.
const LEAST_PART_LETTERS: usize = 3;
/// One letter in this many may be wrong. It is our own choice.
const LETTERS_FOR_A_SLIP: usize = 3;
/// Comparing two names takes the product of their lengths.
const MOST_LETTERS: usize = 80;

/// The end of a message about an unknown name: a known name that it may be a slip for, or else what
/// there is to choose from.
pub fn nearest(unknown: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
    let alike = known.iter().filter_map(|name| Some((unlikeness(unknown, name)?, name)));
    match (alike.min_by_key(|(unlikeness, _)| *unlikeness), known.len()) {
        (Some((_, best)), _) => format!("; did you mean `{best}`?"),
        (None, 0) => "; none is defined".into(),
        (None, ..=MOST_LISTED) => format!("; the choices are `{}`", known.join("`, `")),
        (None, count) => {
            let (first, more) = (known[..MOST_LISTED].join("`, `"), count - MOST_LISTED);
            format!("; no name is like it. The choices are `{first}` and {more} more")
        }
    }
}

fn words(name: &str) -> Vec<String> {
    let words = name.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty());
    words.map(|word| word.chars().take(MOST_LETTERS).collect::<String>().to_lowercase()).collect()
}

/// How far apart two names are, if a person could have written one for the other. Least is likest.
fn unlikeness(typed: &str, known: &str) -> Option<(u8, usize)> {
    let (mut typed, mut known) = (words(typed), words(known));
    typed.truncate(MOST_LISTED);
    let edits = strsim::osa_distance(&typed.concat(), &known.concat());
    let has_all = |all: &[String], some: &[String]| {
        some.concat().chars().count() >= LEAST_PART_LETTERS
            && some.iter().all(|it| all.contains(it))
    };
    let (lacks_words, has_more_words) = (has_all(&known, &typed), has_all(&typed, &known));
    // The words that they share say nothing: `player.mana` is not like `player.free`.
    let shared: Vec<_> = typed.iter().filter(|word| known.contains(word)).cloned().collect();
    typed.retain(|word| !shared.contains(word));
    known.retain(|word| !shared.contains(word));
    let (typed, known) = (typed.concat(), known.concat());
    let [own, its] = [&typed, &known].map(|it| it.chars().count());

    let slips = strsim::osa_distance(&typed, &known);
    let is_part = own.min(its) >= LEAST_PART_LETTERS
        && (known.starts_with(&typed) || typed.starts_with(&known) || known.ends_with(&typed));
    // As `parries` and `parry` do, they share all but the last letter of the shorter.
    let stem = typed.chars().zip(known.chars()).take_while(|(a, b)| a == b).count();
    let is_part = is_part || (stem > LEAST_PART_LETTERS && stem + 1 >= own.min(its));
    let rank = if edits == 0 || slips <= own.min(its).max(own.max(its).min(4)) / LETTERS_FOR_A_SLIP
    {
        0
    } else if lacks_words || is_part || (edits == 1 && !shared.is_empty()) {
        1
    } else if has_more_words || is_short_for(&typed, &known) {
        2
    } else {
        return None;
    };
    Some((rank, edits))
}

/// As `dmg` is for `damage`: the same first letter, and then some of its consonants in order.
fn is_short_for(short: &str, long: &str) -> bool {
    let mut letters = long.chars();
    short.chars().count() >= LEAST_PART_LETTERS
        && short.chars().next() == long.chars().next()
        && !short.chars().skip(1).any(|letter| "aeiou".contains(letter))
        && short.chars().all(|letter| letters.any(|it| it == letter))
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn only_a_name_that_could_have_been_meant_is_offered() {
        let known = "windup recovery damage poise_damage stamina cooldown charges tracking tracking_speed \
                     invulnerable armour cue arc heal hitstun player.health player.free enemy.stunned";
        for (typed, meant) in [
            ("wnidup", "windup"),
            ("Wind-Up", "windup"),
            ("armor", "armour"),
            ("dmg", "damage"),
            ("invuln", "invulnerable"),
            ("stamina_cost", "stamina"),
            ("damage_poise", "poise_damage"),
            ("speed", "tracking_speed"),
            ("stun", "hitstun"),
            ("acr", "arc"),
            ("recoveries", "recovery"),
            ("player.helth", "player.health"),
            ("enemy.stuned", "enemy.stunned"),
            ("knockback", ""),
            ("iframes", ""),
            ("range", ""),
            ("colour", ""),
            ("charisma", ""),
            ("player.mana", ""),
            ("enemy.jumped", ""),
            ("x", ""),
        ] {
            let advice = nearest(typed, known.split(' '));
            let offered =
                advice.strip_prefix("; did you mean `").and_then(|it| it.strip_suffix("`?"));
            assert_eq!(offered.unwrap_or(""), meant, "{typed}{advice}");
        }
    }
}
