//! The arrays and attributes of all episodes, joined into columns.

use std::rc::Rc;

use foldhash::HashMap;

use super::ACTIONS;
use super::contents::Contents;
use crate::array::{Dense, Object, Offsets, Runs, Values};
use crate::format::common_storage;
use crate::layout::nodes::{FreeNames, sifted};
use crate::source::task::{Stage, step};
use crate::table::Table;
use crate::tree::{Array, Form, Node, Shards, Spans, unify};
use crate::{Error, Result, limits};

/// How many episodes one step opens.
const STEP_EPISODES: usize = 128;
/// A longer attribute, such as the XML of a scene, is read again whenever it is wanted.
const KEPT_BYTES: usize = 256;

/// What a column is in each episode.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum EpisodeMember {
    Attribute(String),
    /// With its path from the episode.
    Array(String),
}

pub struct Gathered {
    pub table: Table,
    /// The name of each member's column.
    pub columns: HashMap<EpisodeMember, String>,
    pub faults: Vec<Error>,
}

/// What one episode has of a column.
struct Piece {
    episode: usize,
    /// Its items, or else one row.
    array: Array,
    is_ragged: bool,
}

impl Gathered {
    pub async fn of(group: &Node, names: &[String]) -> Result<Gathered> {
        let (mut members, mut positions) = (Vec::new(), HashMap::default());
        let (mut faults, stage, mut count) = (Vec::new(), Stage::begin(), 0);
        for start in (0..names.len()).step_by(STEP_EPISODES) {
            stage.report(start as u64, names.len() as u64);
            let open = || {
                let (mut inner, mut outer) = (Vec::new(), Vec::new());
                let batch = (start..names.len()).take(STEP_EPISODES);
                let of_one = |at: usize| pieces(&group.child(&names[at])?, at, &mut inner);
                Ok((sifted(batch.map(of_one), &mut outer)?, [inner, outer].concat()))
            };
            let (opened, mut more_faults) = step(open).await?;
            faults.append(&mut more_faults);
            for (member, piece) in opened.into_iter().flatten() {
                let position = *positions.entry(member.clone()).or_insert(members.len());
                members.extend((position == members.len()).then(|| (member, Vec::new())));
                members[position].1.push(piece);
                count += 1;
            }
            // Each column has a place for each episode, which costs less than an array does.
            let places = members.len().saturating_mul(names.len()) / 16;
            ensure!(
                count.max(places) <= limits::SHARD_COLUMNS,
                Limit,
                "These episodes have more than the limit of {} arrays and attributes. Open one by its path.",
                limits::SHARD_COLUMNS
            );
        }
        Gathered::joined(group, names, members, faults)
    }

    fn joined(
        group: &Node,
        names: &[String],
        members: Vec<(EpisodeMember, Vec<Piece>)>,
        mut faults: Vec<Error>,
    ) -> Result<Gathered> {
        // An array keeps its name, and an attribute or the episodes' names give way.
        let mut free = FreeNames::default();
        let (arrays, attributes): (Vec<_>, Vec<_>) =
            members.into_iter().partition(|(member, _)| matches!(member, EpisodeMember::Array(_)));
        let (mut joiner, mut columns) = (Joiner::new(names)?, HashMap::default());
        let mut join = |(member, pieces): (EpisodeMember, Vec<Piece>)| {
            let (EpisodeMember::Attribute(name) | EpisodeMember::Array(name)) = &member;
            let (name, path) = (free.take(name), group.path.join(name));
            let array = joiner.column(pieces).map_err(|error| error.at(&path))?;
            columns.insert(member, name.clone());
            Ok((name, array.at(&path)))
        };
        let arrays = sifted(arrays.into_iter().map(&mut join), &mut faults)?;
        let attributes = sifted(attributes.into_iter().map(&mut join), &mut faults)?;
        let own_names = vec![(free.take("name"), Dense::from_text(names).into())];
        let table = Table::new(names.len() as u64, [own_names, attributes, arrays].concat());
        Ok(Gathered { table: table.with_main(ACTIONS), columns, faults })
    }
}

fn pieces(
    node: &Node,
    episode: usize,
    faults: &mut Vec<Error>,
) -> Result<Vec<(EpisodeMember, Piece)>> {
    if !node.is_group() {
        return Err(error!(Corrupt, "This is named as an episode, but is no group.").at(&node.path));
    }
    // Both are tried before either fails, so that a slow source learns of all their bytes at once.
    let (contents, attributes) = (Contents::of(node, &|_| true), node.attributes());
    let (mut contents, mut pieces) = (contents?, Vec::new());
    faults.append(&mut contents.faults);
    for (name, value) in attributes? {
        // One that is damaged is a finding of `check`.
        if value != Object::None && value.fault().is_none() {
            let array = attribute(node, &name, value)?;
            pieces
                .push((EpisodeMember::Attribute(name), Piece { episode, array, is_ragged: false }));
        }
    }
    for (name, array) in contents.arrays {
        let is_ragged = !array.form().shape.is_empty();
        let array = if is_ragged { array } else { as_row(array) };
        pieces.push((EpisodeMember::Array(name), Piece { episode, array, is_ragged }));
    }
    Ok(pieces)
}

/// An attribute as one row.
fn attribute(node: &Node, name: &str, value: Object) -> Result<Array> {
    let row = |value| Values::from_object(&Object::List(vec![value]));
    let values = row(value)?;
    let bytes = values.memory();
    if bytes <= KEPT_BYTES {
        return Ok(values.into());
    }
    let (node, name) = (node.clone(), name.to_owned());
    let read = move |_: &Runs| row(node.attribute(&name)?.unwrap_or(Object::None));
    Ok(Array::uneven(Form::of(&values), read, move |_, _| Ok(bytes as u64)))
}

fn as_row(scalar: Array) -> Array {
    let source = scalar.clone();
    let read = move |rows: &Runs| Ok(source.read_dense(rows)?.reshape(vec![1])?.into());
    Array::made_of(scalar.form().repeated(&[1]), &scalar, 1, read)
}

struct Joiner<'a> {
    names: &'a [String],
    /// A row for each episode.
    episodes: Rc<Shards>,
    /// Columns of equal sizes share their spans, and so their items.
    by_sizes: HashMap<Vec<u64>, (Rc<Shards>, Spans)>,
}

impl Joiner<'_> {
    fn new(names: &[String]) -> Result<Joiner<'_>> {
        let episodes = Shards::new(names.to_vec(), names.iter().map(|_| 1))?.into();
        Ok(Joiner { names, episodes, by_sizes: HashMap::default() })
    }

    fn column(&mut self, pieces: Vec<Piece>) -> Result<Array> {
        let (value, is_ragged) = (self.common_form(&pieces)?, pieces[0].is_ragged);
        let is_complete = pieces.len() == self.names.len();
        let mut arrays = vec![None; self.names.len()];
        for Piece { episode, array, .. } in pieces {
            let empty = || value.repeated(&[0]).empty().map(Array::from);
            arrays[episode] = Some(if array.len() > 0 { array } else { empty()? });
        }
        if !is_ragged {
            return Ok(self.episodes.column(&value, arrays));
        }
        if !is_complete {
            // Spans cannot tell a missing row from an empty one.
            let row = |items: Array| {
                Array::ragged(&Spans::known(Offsets::from_sizes([items.len()])), items)
            };
            let rows = arrays.into_iter().map(|items| items.map(row).transpose());
            let list = row(value.repeated(&[0]).empty()?.into())?.form().inside(1);
            return Ok(self.episodes.column(&list, rows.collect::<Result<_>>()?));
        }
        let sizes: Vec<u64> = arrays.iter().flatten().map(Array::len).collect();
        if !self.by_sizes.contains_key(&sizes) {
            let shards = Shards::new(self.names.to_vec(), sizes.iter().copied())?;
            let spans = Spans::known(Offsets::from_sizes(sizes.iter().copied()));
            self.by_sizes.insert(sizes.clone(), (shards.into(), spans));
        }
        let (shards, spans) = &self.by_sizes[&sizes];
        Array::ragged(spans, shards.column(&value, arrays))
    }

    /// The form of one item, or of one row. An empty array's type is often only a default.
    fn common_form(&self, pieces: &[Piece]) -> Result<Form> {
        let has_values = |piece: &&Piece| piece.array.len() > 0;
        let first = pieces.iter().find(has_values).unwrap_or(&pieces[0]);
        let mut common = first.array.form().inside(1);
        for piece in pieces {
            let own = piece.array.form().inside(1);
            let own = Some(&own).filter(|_| has_values(&piece));
            let is_same_kind = piece.is_ragged == first.is_ragged;
            let unified = unify(&common, own, common_storage).filter(|_| is_same_kind);
            common = unified.ok_or_else(|| self.clash(first, piece))?;
        }
        Ok(common)
    }

    fn clash(&self, one: &Piece, other: &Piece) -> Error {
        let [one, other] = [one, other].map(|Piece { episode, array, is_ragged }| {
            let form = array.form().inside(usize::from(!is_ragged));
            format!("{} in \"{}\"", form.type_name(), self.names[*episode])
        });
        error!(Unsupported, "This cannot be one column, since it is {one} and {other}.")
    }
}
