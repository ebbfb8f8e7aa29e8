//! The error for a name that is not there, with the names that may have been meant.

use crate::Error;

const SHOWN: usize = 3;
const LISTED: usize = 8;

/// `what` is a noun such as "column" or "label".
pub fn unknown_name(what: &str, name: &str, known: &mut dyn Iterator<Item = String>) -> Error {
    let known: Vec<String> = known.collect();
    let wanted: String = name.chars().take(200).collect::<String>().to_lowercase();
    let tolerance = wanted.chars().count().div_ceil(3);
    let distance = |other: &str| match other.to_lowercase() {
        other if other.rsplit('/').next() == Some(&wanted) => 0,
        other if other.len().abs_diff(wanted.len()) > 4 * tolerance => usize::MAX,
        other => strsim::osa_distance(&wanted, &other),
    };
    let distances: Vec<usize> = known.iter().map(|other| distance(other)).collect();
    let least = distances.iter().copied().min().filter(|&least| least <= tolerance);
    let nearest = known.iter().zip(distances).filter(|pair| Some(pair.1) == least).take(SHOWN);
    let nearest: Vec<String> = nearest.map(|(other, _)| format!("\"{other}\"")).collect();

    let advice = if !nearest.is_empty() {
        format!(" Did you mean {}?", nearest.join(" or "))
    } else if known.is_empty() {
        String::new()
    } else {
        let more = if known.len() > LISTED { " and more" } else { "" };
        format!(" There are: {}{more}.", known[..known.len().min(LISTED)].join(", "))
    };
    error!(NotFound, "There is no {what} \"{name}\".{advice}")
}
