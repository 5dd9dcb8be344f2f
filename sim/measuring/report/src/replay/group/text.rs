use super::GroupRecording;
use crate::replay::Recording;
use crate::replay::text::block;

/// Each fighter that has arrived by this tick.
pub(in crate::replay) fn moment(
    recording: &Recording,
    fight: &GroupRecording,
    tick: u32,
) -> String {
    let width = fight.seats.iter().map(|it| it.name.chars().count()).max().unwrap_or(0);
    let present =
        fight.seats.iter().filter(|it| it.arrival_tick.is_some_and(|arrived| arrived <= tick));
    let lines = present.map(|seat| {
        let [x_m, y_m] = [&seat.x_cm, &seat.y_cm].map(|it| f64::from(it.at(tick)) / 100.0);
        let [doing, mind] =
            [&seat.doing, &seat.mind].map(|it| recording.phrases[it.at(tick) as usize].clone());
        let mut parts = vec![
            format!("health {}/{} at [{x_m:.1}, {y_m:.1}]", seat.health.at(tick), seat.full_health),
            doing,
        ];
        if seat.health.at(tick) > 0 {
            let target = usize::try_from(seat.target.at(tick)).ok();
            parts.extend(target.map(|it| format!("targets {}", fight.seats[it].name)));
            parts.extend((seat.has_token.at(tick) == 1).then(|| "holds a token".into()));
            parts.extend(
                (seat.role == "enemy" && seat.is_shown.at(tick) == 0).then(|| "off camera".into()),
            );
            parts.extend(Some(mind).filter(|it| !it.is_empty()));
        }
        format!("{:width$}  {}", seat.name, parts.join(", "))
    });
    block(&format!("Tick {tick}, at {:.2} s", recording.seconds(tick)), lines)
}
