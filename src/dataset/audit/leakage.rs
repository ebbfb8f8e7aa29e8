//! Rows of a later split that occur in an earlier one.

use std::borrow::Cow;

use deckle_kernels::hash::{Atom, Numbering};
use foldhash::HashSet;

use super::{AuditFinding, LeakSource, Surveyed, spelling};
use crate::Result;
use crate::array::{DType, Object, Offsets, Rows, sort_by};
use crate::dataset::folder::{split_named_in, split_rank};
use crate::source::pace::STEP_ITEMS;
use crate::source::task::step;
use crate::table::number_in_steps;

/// The bytes of a split's name that is certain to be described in full.
const SHORT_NAME: usize = 32;

/// A whole table, or the rows that its column `split` gives to one split.
struct Side<'a> {
    of: &'a Surveyed,
    name: String,
    rows: Rows,
    hashes: Cow<'a, [Atom]>,
    /// The step to its rows, if it is not the whole table.
    step: Option<Object>,
}

/// The leaks into one table, from the tables before it and among its own splits.
pub async fn of(
    later: &Surveyed,
    earlier: &[Surveyed],
    useless: &HashSet<&str>,
) -> Result<Vec<AuditFinding>> {
    let mut findings = Vec::from_iter(between_tables(later, earlier, useless).await?);
    let (sides, features) = (later.sides().await?, &later.compared.features);
    for (position, side) in sides.iter().enumerate().filter(|_| !features.is_empty()) {
        findings.extend(leak(side, &sides[..position], features, useless).await?);
    }
    Ok(findings)
}

async fn between_tables(
    later: &Surveyed,
    earlier: &[Surveyed],
    useless: &HashSet<&str>,
) -> Result<Option<AuditFinding>> {
    let features = |split: &Surveyed| split.names(split.compared.features.iter().copied());
    let mut shared = later.compared.features.clone();
    for other in earlier {
        let theirs: HashSet<String> = features(other).into_iter().collect();
        shared.retain(|&column| theirs.contains(&later.compared.all[column]));
    }
    if earlier.is_empty() || features(later).is_empty() {
        return Ok(None);
    }
    let (names, path) = (later.names(shared.iter().copied()), later.view.path().to_string());
    ensure!(
        !names.is_empty(),
        Argument,
        "The split {path} has no column that all the splits before it have too, so leaks cannot \
         be found. Audit each split by its path."
    );
    let mut sides = Vec::new();
    for split in earlier.iter().chain([later]) {
        let name = split.view.path().to_string();
        later.survey.kinds.only(&names).require_like(&split.survey.kinds, [&path, &name])?;
        // The label is not among them, but its classes are counted over all splits.
        later.survey.kinds.require_like_legends(&split.survey.kinds, [&path, &name])?;
        let hashes = match features(split) == names {
            true => Cow::Borrowed(&split.survey.hashes[..]),
            false => {
                let mut own = split.table.fingerprint(std::slice::from_ref(&names)).await?;
                let hashes = own.hashes.remove(0);
                ensure!(
                    2 * different(&hashes).await > different(&split.survey.hashes).await
                        || hashes.is_empty(),
                    Argument,
                    "The splits have only {} in common, which do not tell the rows of {name} apart, so \
                     leaks cannot be found. Give like columns one name, or audit each split by its path.",
                    spelling::quoted(&names)
                );
                Cow::Owned(hashes)
            }
        };
        sides.push(Side {
            of: split,
            name,
            rows: Rows::all(split.table.count()),
            hashes,
            step: None,
        });
    }
    leak(&sides[earlier.len()], &sides[..earlier.len()], &shared, useless).await
}

async fn different(hashes: &[Atom]) -> usize {
    let mut numbering = Numbering::default();
    number_in_steps(&mut numbering, hashes).await;
    numbering.atoms().len()
}

/// `compared` are positions among the later side's columns.
async fn leak(
    later: &Side<'_>,
    earlier: &[Side<'_>],
    compared: &[usize],
    useless: &HashSet<&str>,
) -> Result<Option<AuditFinding>> {
    // The later split is usually the smaller, so it is the one that is looked up in.
    let mut numbering = Numbering::default();
    let numbers = number_in_steps(&mut numbering, &later.hashes).await;
    let mut equals: Vec<Option<(u32, u32)>> = vec![None; numbering.atoms().len()];
    for (side, Side { hashes, .. }) in (0..).zip(earlier) {
        for (start, piece) in (0..).step_by(STEP_ITEMS).zip(hashes.chunks(STEP_ITEMS)) {
            for (position, number) in (start..).zip(step(|| Ok(numbering.find(piece))).await?) {
                number
                    .into_iter()
                    .for_each(|own| _ = equals[own as usize].get_or_insert((side, position)));
            }
        }
    }
    let source = |side: &Side| LeakSource {
        path: side.of.view.path().clone(),
        positions: Vec::new(),
        rows: Vec::new(),
    };
    let (mut rows, mut sources) = (Vec::new(), earlier.iter().map(source).collect::<Vec<_>>());
    for (row, number) in later.rows.iter().zip(numbers) {
        let Some((side, position)) = equals[number as usize] else { continue };
        sources[side as usize].positions.push(rows.len() as u64);
        sources[side as usize].rows.push(earlier[side as usize].rows.get(position.into()));
        rows.push(row);
    }
    let leaking = || earlier.iter().zip(&sources).filter(|(_, source)| !source.rows.is_empty());
    let Some((side, source)) = leaking().next() else { return Ok(None) };
    let message = format!(
        "{} of {} also occur{} in {}. Row {} equals row {} of {}.{}",
        spelling::rows(rows.len()),
        later.name,
        if rows.len() == 1 { "s" } else { "" },
        spelling::some_of(leaking().count(), &mut leaking().map(|(side, _)| side.name.clone())),
        rows[source.positions[0] as usize],
        source.rows[0],
        side.name,
        later.of.ignoring(compared)
    );

    let columns = later.of.telling(compared, useless);
    let tables: Vec<_> = leaking().map(|(side, _)| (side.of.view.path(), side.steps())).collect();
    let steps = [later.steps(), vec![spelling::among("within", &tables, &columns)]].concat();
    let fix = match later.step {
        Some(_) => spelling::without_rows(&rows),
        None => spelling::among("without", &tables, &columns),
    };
    sources.retain(|source| !source.rows.is_empty());
    let finding = later.of.finding("leakage", message, rows).await;
    Ok(Some(AuditFinding { steps, fix: vec![fix], columns, sources, ..finding }))
}

impl Side<'_> {
    fn steps(&self) -> Vec<Object> {
        self.step.iter().cloned().collect()
    }
}

impl Surveyed {
    /// The splits that its column `split` names: the training split first, and unusual names last.
    async fn sides(&self) -> Result<Vec<Side<'_>>> {
        let count = self.split_column().map_or(0, |split| split.values.atoms().len());
        let Some(split) = self.split_column().filter(|_| count > 1) else {
            return Ok(Vec::new());
        };
        let column = self.names(self.compared.split).concat();
        let is_text = self.table.array(&column)?.form().dtype() == Some(DType::Str);
        let (sets, members) = Offsets::group_in_steps(&split.of_row, count).await;
        let mut sides = Vec::new();
        for rows in sets.spans().map(|span| &members[span]) {
            let name = self.table.describe_cell(&column, rows[0]).await?;
            // Other names are cut short, or stand for a number, or say that there is none.
            let is_literal = split_named_in(&name).is_some() && is_text && name.len() < SHORT_NAME;
            let step = match is_literal {
                true => spelling::filter(&format!("{} == {name}", spelling::name(&column))),
                false => spelling::pick(rows),
            };
            let hashes = rows.iter().map(|&row| self.survey.hashes[row as usize]).collect();
            sides.push(Side {
                of: self,
                step: Some(step),
                name,
                rows: rows.to_vec().into(),
                hashes,
            });
        }
        sort_by(&mut sides, |one, other| {
            (split_rank(&one.name), &one.name).cmp(&(split_rank(&other.name), &other.name))
        });
        Ok(sides)
    }
}
