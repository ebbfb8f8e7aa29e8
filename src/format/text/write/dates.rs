//! A changed date, spelled as the one that its cell held.

use crate::format::text::column::DateOrder;

/// `iso` is a time in UTC. Numbers keep the order and the marks that `model` has. If that names its
/// month or is no date, the date stays as it is, since a reader tells those apart.
pub fn like(model: &[u8], iso: &str, order: Option<DateOrder>, is_zoned: bool) -> String {
    let (date, clock) =
        iso.split_once('T').map_or((iso, None), |(date, clock)| (date, Some(clock)));
    let model = str::from_utf8(model).unwrap_or_default().trim();
    let is_mark = |letter: char| matches!(letter, '-' | '/' | '.');
    let own_date = model.split([' ', 'T', ',']).next().unwrap_or_default();
    let numbers: Vec<&str> = own_date.split(is_mark).collect();
    let is_numeric = numbers.len() == 3 && numbers.iter().all(|part| part.parse::<u16>().is_ok());
    let mark = own_date.chars().find(|&letter| is_mark(letter)).filter(|_| is_numeric);
    let mut parts: Vec<&str> = date.split('-').collect();
    match order.filter(|_| is_numeric && numbers[0].len() < 4 && parts.len() == 3) {
        Some(DateOrder::DayFirst) => parts.reverse(),
        Some(DateOrder::MonthFirst) => parts.rotate_left(1),
        None => {}
    }
    let mut text = parts.join(&mark.unwrap_or('-').to_string());
    if let Some(clock) = clock {
        let has_no_seconds = model.matches(':').count() == 1 && !is_zoned;
        text.push(if is_numeric && !model.contains('T') { ' ' } else { 'T' });
        text += clock.strip_suffix(":00").filter(|_| has_no_seconds).unwrap_or(clock);
        text += if !is_zoned {
            ""
        } else if model.ends_with('Z') {
            "Z"
        } else {
            "+00:00"
        };
    }
    text
}
