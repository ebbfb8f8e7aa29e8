//! The findings that follow from the surveys of a family of splits.

use deckle_kernels::hash::{self, Atom, MISSING, Numbering};
use foldhash::{HashMap, HashSet};

use super::{AuditFinding, Surveyed, leakage, spelling};
use crate::Result;
use crate::table::{EqualRows, FlawedRows, Numbered, number_in_steps};

/// Labels are taken for classes, and not for measurements, from so many rows for each.
const FEWEST_ROWS_PER_CLASS: u64 = 5;
/// A class is rare with one row, or with fewer than one part in so many of the mean class's.
const RARE_PART: u64 = 10;

/// The findings of each split in turn.
pub async fn of_splits(splits: &[Surveyed]) -> Result<Vec<AuditFinding>> {
    let (useless, rare) = (useless_columns(splits), rare_classes(splits));
    let mut findings = Vec::new();
    for (position, split) in splits.iter().enumerate() {
        let columns = split.telling(&split.compared.features, &useless);
        let repeats = split.equal_rows().await;
        findings.extend(split.duplicates(&repeats, &columns).await);
        findings.append(&mut leakage::of(split, &splits[..position], &useless).await?);
        findings.extend(split.conflicting_labels(&repeats, &columns).await);
        findings.extend(split.rare_class(&rare).await?);
        findings.append(&mut split.constant(&splits[0], &useless).await);
        findings.append(&mut split.flawed("missing", &split.survey.missing).await);
        findings.append(&mut split.flawed("nan", &split.survey.not_finite).await);
    }
    Ok(findings)
}

/// The columns that have one and the same value in all splits, and so can go. The label stays.
fn useless_columns(splits: &[Surveyed]) -> HashSet<&str> {
    let mut values: HashMap<&str, Option<Atom>> = HashMap::default();
    for Surveyed { view, compared, survey, .. } in splits.iter().filter(|own| own.table.count() > 0)
    {
        for (column, name) in compared.all.iter().enumerate() {
            let can_go = !compared.kept().contains(&column) && view.table.find(name).is_some();
            let own = survey.constants[column].filter(|&value| can_go && value != MISSING);
            values.entry(name).or_insert(own).take_if(|value| Some(*value) != own);
        }
    }
    values.retain(|_, value| value.is_some());
    let leaves_nothing = |split: &Surveyed| {
        split.compared.features.iter().all(|&own| values.contains_key(&*split.compared.all[own]))
    };
    if splits.iter().any(leaves_nothing) {
        HashSet::default()
    } else {
        values.into_keys().collect()
    }
}

/// The rows of each rare class in all splits together, since a small split has few of any class.
fn rare_classes(splits: &[Surveyed]) -> HashMap<Atom, u64> {
    let mut counts: HashMap<Atom, u64> = HashMap::default();
    for (split, labels) in splits.iter().filter_map(|own| Some((own, own.labels()?))) {
        let label = &split.table.columns()[split.compared.kept()[0]];
        // Lists and vectors are sets of classes, or measurements.
        if label.array.form().dtype().is_none() || label.array.form().width() > 1 {
            continue;
        }
        let mut own = vec![0; labels.values.atoms().len()];
        labels.of_row.iter().for_each(|&class| own[class as usize] += 1);
        for (&class, count) in labels.values.atoms().iter().zip(own) {
            *counts.entry(class).or_default() += count;
        }
    }
    counts.remove(&MISSING);
    let (rows, classes) = (counts.values().sum::<u64>(), counts.len() as u64);
    let are_classes = rows >= FEWEST_ROWS_PER_CLASS * classes;
    counts.retain(|_, count| are_classes && (*count == 1 || *count * RARE_PART * classes < rows));
    counts
}

impl Surveyed {
    fn labels(&self) -> Option<&Numbered> {
        self.compared.label.map(|_| &self.survey.kept[0])
    }

    pub(super) fn split_column(&self) -> Option<&Numbered> {
        self.compared.split.and(self.survey.kept.last())
    }

    /// The names of some columns, but for those that a fix may take away.
    pub(super) fn telling(&self, columns: &[usize], useless: &HashSet<&str>) -> Vec<String> {
        let mut names = self.names(columns.iter().copied());
        names.retain(|name| !useless.contains(name.as_str()));
        names
    }

    /// Says which columns were left out of comparing rows.
    pub(super) fn ignoring(&self, compared: &[usize]) -> String {
        let others =
            (0..self.compared.all.len()).filter(|own| compared.binary_search(own).is_err());
        match &self.names(others)[..] {
            [] => String::new(),
            names => format!(" Rows were compared without {}.", spelling::quoted(names)),
        }
    }

    /// Equal rows in different splits of one table are a leak, and not among these.
    async fn equal_rows(&self) -> EqualRows {
        let with_split = self.split_column().map(|split| {
            let splits: Vec<Atom> = split.of_row.iter().map(|&own| own.into()).collect();
            hash::of_rows(&[&self.survey.hashes, &splits], splits.len())
        });
        let hashes = match &with_split {
            _ if self.compared.features.is_empty() => &[][..],
            Some(hashes) => hashes,
            None => &self.survey.hashes,
        };
        let mut numbering = Numbering::default();
        let sets = number_in_steps(&mut numbering, hashes).await;
        EqualRows::of(&sets, numbering.atoms().len()).await
    }

    async fn duplicates(&self, repeats: &EqualRows, columns: &[String]) -> Option<AuditFinding> {
        let EqualRows { positions, sets } = repeats;
        let first = &positions[sets.spans().next()?];
        let message = format!(
            "{} have an equal, such as the rows {}. Keeping the first of each set removes {}.{}",
            spelling::rows(positions.len()),
            spelling::numbers(first),
            positions.len() - sets.groups(),
            self.ignoring(&self.compared.features)
        );
        let within_split = [columns, &self.names(self.compared.split)].concat();
        Some(AuditFinding {
            steps: vec![spelling::on_columns("duplicates", &within_split)],
            fix: vec![spelling::on_columns("distinct", &within_split)],
            columns: columns.to_vec(),
            sets: Some(sets.clone()),
            ..self.finding("duplicates", message, positions.clone()).await
        })
    }

    async fn conflicting_labels(
        &self,
        repeats: &EqualRows,
        columns: &[String],
    ) -> Option<AuditFinding> {
        let Numbered { of_row, values } = self.labels()?;
        let conflicts = |set: &[u64]| {
            let labels = set.iter().map(|&row| values.atoms()[of_row[row as usize] as usize]);
            let mut labels = labels.filter(|&label| label != MISSING);
            labels.next().is_some_and(|first| labels.any(|other| other != first))
        };
        let EqualRows { positions, sets } = repeats.retain(&conflicts).await;
        let message = format!(
            "{} are equal to a row with another value in {}, such as the rows {}.",
            spelling::rows(positions.len()),
            spelling::quoted(&self.names(self.compared.label)),
            spelling::numbers(&positions[sets.spans().next()?]),
        );
        let finding = self.listed("conflicting-labels", message, positions).await;
        Some(AuditFinding { columns: columns.to_vec(), sets: Some(sets), ..finding })
    }

    async fn rare_class(&self, rare: &HashMap<Atom, u64>) -> Result<Option<AuditFinding>> {
        let Some(Numbered { of_row, values }) = self.labels() else { return Ok(None) };
        let counts: Vec<Option<&u64>> = values.atoms().iter().map(|own| rare.get(own)).collect();
        let (mut rows, mut firsts, mut is_met) =
            (Vec::new(), Vec::new(), vec![false; counts.len()]);
        for (row, &class) in (0..).zip(of_row) {
            let Some(count) = counts[class as usize] else { continue };
            rows.push(row);
            if !std::mem::replace(&mut is_met[class as usize], true) {
                firsts.push((row, *count as usize));
            }
        }
        if rows.is_empty() {
            return Ok(None);
        }
        let (columns, mut classes) = (self.names(self.compared.label), Vec::new());
        for &(row, count) in firsts.iter().take(spelling::MOST_NAMED) {
            let class = self.table.describe_cell(&columns[0], row).await?;
            classes.push(format!("{class} ({})", spelling::rows(count)));
        }
        let message = format!(
            "In all of the dataset, {} has few rows of {}.",
            spelling::quoted(&columns),
            spelling::some_of(firsts.len(), &mut classes.into_iter())
        );
        Ok(Some(AuditFinding { columns, ..self.listed("rare-class", message, rows).await }))
    }

    /// A later split may be too small to vary, so only what is constant in the `first` counts.
    async fn constant(&self, first: &Surveyed, useless: &HashSet<&str>) -> Vec<AuditFinding> {
        let constants = |split: &Surveyed| {
            let is_constant = |&column: &usize| {
                let is_flawed =
                    split.survey.missing.has(column) || split.survey.not_finite.has(column);
                split.survey.constants[column].is_some()
                    && !is_flawed
                    && split.compared.split != Some(column)
            };
            split.names((0..split.compared.all.len()).filter(is_constant))
        };
        let in_first: HashSet<String> = constants(first).into_iter().collect();
        let mut names = constants(self);
        names.retain(|name| in_first.contains(name) && first.table.count() > 1);

        let all = self.view.table.columns().iter().map(|column| column.name.clone());
        let others: Vec<String> = all.filter(|name| !useless.contains(name.as_str())).collect();
        let mut findings = Vec::new();
        for columns in
            names.chunks(if names.len() > FlawedRows::MOST_APART { names.len() } else { 1 })
        {
            let message = format!("Every row has the same value in {}.", spelling::quoted(columns));
            let can_go = columns.iter().any(|name| useless.contains(name.as_str()));
            let finding = AuditFinding {
                rows: self.view.clone(),
                fix: Vec::from_iter(can_go.then(|| spelling::on_columns("extract", &others))),
                ..self.finding("constant", message, Vec::new()).await
            };
            findings.push(about(finding, columns.to_vec()));
        }
        findings
    }

    async fn flawed(&self, code: &'static str, flawed: &FlawedRows) -> Vec<AuditFinding> {
        let mut findings = Vec::new();
        for (columns, runs) in flawed.reports() {
            let rows: Vec<u64> = runs.positions().collect();
            let names = self.names(columns.iter().copied());
            let message = format!(
                "{} in {} of {}: {}.",
                if code == "nan" { "A number is NaN or infinite" } else { "A value is missing" },
                spelling::rows(rows.len()),
                spelling::quoted(&names),
                spelling::numbers(&rows)
            );
            let finding = match self.soundness_test(&columns) {
                Some(test) => AuditFinding {
                    steps: vec![spelling::filter(&format!("not {test}"))],
                    fix: vec![spelling::filter(&test)],
                    ..self.finding(code, message, rows).await
                },
                None => self.listed(code, message, rows).await,
            };
            findings.push(about(finding, names));
        }
        findings
    }

    /// An expression that holds in just the rows without a flaw, where there is a short one.
    fn soundness_test(&self, columns: &[usize]) -> Option<String> {
        let &[column] = columns else { return None };
        let form = self.table.columns()[column].array.form();
        form.dtype().filter(|dtype| *dtype == dtype.part() && form.width() == 1)?;
        let name = spelling::name(&self.compared.all[column]);
        match (self.survey.missing.has(column), self.survey.not_finite.has(column)) {
            (true, false) => Some(format!("notnull({name})")),
            (false, true) => Some(format!("abs({name}) < inf")),
            _ => None,
        }
    }

    /// A finding whose steps list its rows, and whose fix removes them.
    async fn listed(&self, code: &'static str, message: String, rows: Vec<u64>) -> AuditFinding {
        let (steps, fix) = (vec![spelling::pick(&rows)], vec![spelling::without_rows(&rows)]);
        AuditFinding { steps, fix, ..self.finding(code, message, rows).await }
    }
}

/// The path of a finding about one column is that column's.
fn about(mut finding: AuditFinding, columns: Vec<String>) -> AuditFinding {
    if let [only] = &columns[..] {
        finding.finding.path = finding.rows.path().join(only).to_string();
    }
    AuditFinding { columns, ..finding }
}
