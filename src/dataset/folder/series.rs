//! Files whose names differ only in their numbers, and the ones that such a series lacks.

use foldhash::HashMap;

use crate::Result;
use crate::format::file_names::base_name;

/// A name that states how many shards there are, as `train-00001-of-00003.parquet` does.
pub struct CountedName<'a> {
    /// `train`.
    pub stem: &'a str,
    /// `train-`.
    start: &'a str,
    number: &'a str,
    count: &'a str,
    /// `.parquet`, perhaps after a hash.
    end: &'a str,
}

impl<'a> CountedName<'a> {
    pub fn of(name: &'a str) -> Option<CountedName<'a>> {
        let (before, after) = name.rsplit_once("-of-")?;
        let (start, end) = (before.trim_end_matches(is_digit), after.trim_start_matches(is_digit));
        let (number, count) = (&before[start.len()..], &after[..after.len() - end.len()]);
        let stem = start.trim_end_matches(['-', '_', '.']);
        (!number.is_empty() && !count.is_empty()).then_some(CountedName {
            stem,
            start,
            number,
            count,
            end,
        })
    }
}

fn is_digit(letter: char) -> bool {
    letter.is_ascii_digit()
}

/// Whether the names of some files are alike but for their numbers, or state a count of shards.
pub fn is_series(keys: &[String]) -> bool {
    let letters = |key: &String| {
        let name = base_name(key);
        // Each of Spark's jobs puts a hash of its own after `part-00000`.
        let stem = if name.starts_with("part-0") {
            "part-"
        } else {
            name.split('.').next().unwrap_or(name)
        };
        CountedName::of(name).map_or(stem, |counted| counted.stem).replace(is_digit, "")
    };
    keys.first().map(letters).is_some_and(|first| keys.iter().all(|key| letters(key) == first))
}

/// Fails if names such as `train-00001-of-00003` tell of a shard that is not among the keys.
pub fn check_counts(keys: &[String]) -> Result<()> {
    let mut numbers: HashMap<(&str, &str), Vec<u64>> = HashMap::default();
    let names = || keys.iter().filter_map(|key| CountedName::of(key));
    for name in names() {
        numbers.entry((name.start, name.count)).or_default().extend(name.number.parse::<u64>());
    }
    for CountedName { start, number, count, end, .. } in names() {
        let (Some(own), Ok(all)) = (numbers.remove(&(start, count)), count.parse()) else {
            continue;
        };
        // Models count their shards from 1.
        let first = u64::from(own.contains(&all) && !own.contains(&0));
        let Some(absent) = first_absent(own, first).filter(|&absent| absent < first + all) else {
            continue;
        };
        bail!(
            NotFound,
            "The shard \"{start}{absent:0width$}-of-{count}{end}\" is missing. Download it, or \
             open the others as a list of files.",
            width = number.len()
        );
    }
    Ok(())
}

/// The first name that a series with plain numbers skips, if it has most of them.
pub fn first_gap(keys: &[String]) -> Option<String> {
    let parts = |key| {
        let (name, _) = base_name(key).split_once('.')?;
        let (before, end) = key.split_at(key.len() - base_name(key).len() + name.len());
        let start = before.trim_end_matches(is_digit);
        Some((start, &before[start.len()..], end))
    };
    let (start, digits, end) = parts(keys.first()?.as_str())?;
    let number = |key| parts(key).filter(|own| (own.0, own.2) == (start, end))?.1.parse().ok();
    let numbers: Vec<u64> = keys.iter().map(String::as_str).map(number).collect::<Option<_>>()?;
    let (first, last) = (*numbers.iter().min()?, *numbers.iter().max()?);
    let is_counting = first <= 1 && last - first < numbers.len() as u64 * 3 / 2;
    let absent = first_absent(numbers, first).filter(|&absent| is_counting && absent < last)?;
    Some(format!("{start}{absent:0width$}{end}", width = digits.len()))
}

fn first_absent(mut numbers: Vec<u64>, first: u64) -> Option<u64> {
    numbers.sort_unstable();
    (first..u64::MAX).find(|number| numbers.binary_search(number).is_err())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::file_names::natural;

    fn keys(names: &str) -> Vec<String> {
        names.split(' ').map(str::to_owned).collect()
    }

    #[test]
    fn numbers_sort_by_their_values() {
        let ordered = keys("a/2 a/010 a/10 a/11.x a/99999999999999999999999 a/b b1 b1a b02");
        let mut sorted: Vec<String> = ordered.iter().rev().cloned().collect();
        sorted.sort_by(|one, other| natural(one, other));
        assert_eq!(sorted, ordered);
    }

    #[test]
    fn a_count_tells_of_a_missing_shard_whether_it_starts_at_0_or_1() {
        assert!(check_counts(&keys("a-0-of-2.x a-1-of-2.x b-1-of-2.x b-2-of-2.x")).is_ok());
        for (names, absent) in [
            ("d/a-00-of-03.x d/a-02-of-03.x", "d/a-01-of-03.x"),
            ("a-0-of-2.x", "a-1-of-2.x"),
            ("a-2-of-2.x", "a-1-of-2.x"),
        ] {
            assert!(check_counts(&keys(names)).unwrap_err().message().contains(absent));
        }
    }

    #[test]
    fn only_a_series_that_counts_has_gaps() {
        assert_eq!(first_gap(&keys("s-00.tar s-02.tar s-03.tar")).unwrap(), "s-01.tar");
        assert_eq!(first_gap(&keys("s-00.tar s-01.tar")), None);
        assert_eq!(first_gap(&keys("2019.csv 2021.csv 2022.csv")), None);
    }
}
